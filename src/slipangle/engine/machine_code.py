"""From LLVM text to a function that Python can call."""

import ctypes
import functools
import hashlib
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

import llvmlite
import llvmlite.binding as llvm
import numpy as np

from slipangle.engine.cache import cached

Effort = Literal["least", "usual", "most"]
"""Optimizing takes longer than all runs of set-up code. LLVM's passes over the IR only pay in the time loop."""

_LOCK = threading.Lock()


@functools.cache
def _host() -> tuple[str, str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot list them on every system; the processor's name then implies them
        features = ""
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def native_lanes(precision: str) -> int:
    """How many numbers of this precision fill one of this processor's vector registers."""
    features = _host()[2].split(",")
    register_bytes = 64 if "+avx512f" in features else 32 if "+avx" in features else 16
    return register_bytes // np.dtype(precision).itemsize


def _target_machine(level: int = 2) -> Any:
    """A new one each time: an execution engine frees the one that it is given."""
    triple, cpu, features = _host()
    return llvm.Target.from_triple(triple).create_target_machine(cpu=cpu, features=features, opt=level, jit=True)


@functools.cache
def _compiler_identity() -> str:
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    return repr((_host(), llvmlite.__version__, hashlib.sha256(sources).hexdigest()))


def _object_code(text: str, effort: Effort) -> bytes:
    machine = _target_machine(0 if effort == "least" else 2)
    module = llvm.parse_assembly(text)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    tuning = llvm.create_pipeline_tuning_options(speed_level=2 if effort == "most" else 0)
    tuning.loop_vectorization = tuning.loop_unrolling = tuning.slp_vectorization = False
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    return machine.emit_object(module)


class MachineCode:
    """A compiled ``kernel(ptr)``. `write` gives its LLVM text, and runs only if `key` is not cached."""

    def __init__(self, key: object, write: Callable[[], str], effort: Effort = "most") -> None:
        with _LOCK:
            code = cached(f"{_compiler_identity()}{key!r}{effort}", lambda: _object_code(write(), effort))
            self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target_machine())
            self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
            self._engine.finalize_object()
            address = self._engine.get_function_address("kernel")
        self.call = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(address)
        """Takes the address of the arguments, and releases the GIL while it runs."""
