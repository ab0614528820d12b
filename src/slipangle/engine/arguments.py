"""How a kernel gets its arguments: one structure of 64-bit fields, described once for Python and LLVM."""

import ctypes

from slipangle.engine.ir import Module

POINTER, COUNT, SECONDS = ctypes.c_void_p, ctypes.c_int64, ctypes.c_double
_LLVM_TYPES = {POINTER: "ptr", COUNT: "i64", SECONDS: "double"}


def unpack(module: Module, layout: type[ctypes.Structure]) -> None:
    """Begin a kernel. Each field becomes ``%name``, and its address ``%name.field``."""
    for index, (name, kind, *_) in enumerate(layout._fields_):
        module.entry.lines += [
            f"%{name}.field = getelementptr i64, ptr %arguments, i64 {index}",
            f"%{name} = load {_LLVM_TYPES[kind]}, ptr %{name}.field",
        ]
