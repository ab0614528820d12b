"""The range that a record allows one of its numbers."""

import math
import typing
from collections.abc import Iterator
from typing import Any

from pydantic.fields import FieldInfo

from slipangle.core import tree
from slipangle.core.record import Record

_SIGNS = ("gt", "ge", "lt", "le")


def allowed_range(record: Record, path: str) -> tuple[float, float]:
    """The limits of the field at a dotted path, as its type states them. An excluded limit is moved just inside."""
    parent, _, name = path.rpartition(".")
    owner = dict(tree.walk(record))[parent]
    low, high = -math.inf, math.inf
    if isinstance(owner, Record):
        for sign, limit in stated_limits(type(owner).model_fields[name]):
            if sign.startswith("g"):
                low = max(low, limit + 1e-9 * (sign == "gt"))
            else:
                high = min(high, limit - 1e-9 * (sign == "lt"))
    return low, high


def stated_limits(field: FieldInfo) -> list[tuple[str, float]]:
    """Each limit that a field's type states, with its kind: "gt", "ge", "lt" or "le"."""
    marks = _marks([field, field.annotation])
    return list(dict.fromkeys((x, getattr(mark, x)) for mark in marks for x in _SIGNS if hasattr(mark, x)))


def _marks(annotations: Any) -> Iterator[Any]:
    """Everything that annotates a type, also inside a union."""
    for each in annotations:
        yield each
        yield from _marks([*typing.get_args(each), *getattr(each, "metadata", ())])
