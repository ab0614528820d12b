"""The range that a record allows one of its numbers."""

import math
import typing
from collections.abc import Iterator
from typing import Any

from slipangle.core import tree
from slipangle.core.record import Record


def allowed_range(record: Record, path: str) -> tuple[float, float]:
    """The limits of the field at a dotted path, as its type states them. An excluded limit is moved just inside."""
    parent, _, name = path.rpartition(".")
    owner = dict(tree.walk(record))[parent]
    low, high = -math.inf, math.inf
    if isinstance(owner, Record):
        field = type(owner).model_fields[name]
        for mark in _marks([field, field.annotation]):
            low = max(low, getattr(mark, "ge", low), getattr(mark, "gt", low) + 1e-9 * hasattr(mark, "gt"))
            high = min(high, getattr(mark, "le", high), getattr(mark, "lt", high) - 1e-9 * hasattr(mark, "lt"))
    return low, high


def _marks(annotations: Any) -> Iterator[Any]:
    """Everything that annotates a type, also inside a union."""
    for each in annotations:
        yield each
        yield from _marks([*typing.get_args(each), *getattr(each, "metadata", ())])
