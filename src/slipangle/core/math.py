"""Mathematics for equations. Each function takes numbers and symbols alike.

Use these in a block or a tire law in place of Python's `math`, `min`, `max` and `if`, which cannot
work on a symbol.
"""

import functools
from math import pi
from typing import Any, TypeAlias

import casadi as ca
from casadi import acos, asin, atan, atan2, cos, exp, floor, log, sign, sin, sqrt, tan, tanh
from casadi import fabs as abs

__all__ = [
    "Scalar", "abs", "acos", "asin", "atan", "atan2", "clip", "cos", "direction", "exp", "floor", "hypot",
    "log", "maximum", "minimum", "pi", "ramp", "rotate", "sign", "sin", "sqrt", "tan", "tanh", "where",
]  # fmt: skip

Scalar: TypeAlias = Any
"""A float, or the CasADi symbol that stands for one while equations are compiled."""


def minimum(*values: Scalar) -> Scalar:
    """The smallest of `values`."""
    return functools.reduce(ca.fmin, values)


def maximum(*values: Scalar) -> Scalar:
    """The largest of `values`."""
    return functools.reduce(ca.fmax, values)


def clip(value: Scalar, low: Scalar, high: Scalar) -> Scalar:
    """`value`, kept between `low` and `high`."""
    return ca.fmin(high, ca.fmax(low, value))


def where(condition: Scalar, if_true: Scalar, if_false: Scalar) -> Scalar:
    """One of two values. Join conditions with ``*`` for "and" and ``+`` for "or"."""
    if isinstance(condition, ca.SX):
        return ca.if_else(condition, if_true, if_false)
    return if_true if condition else if_false


def direction(value: Scalar) -> Scalar:
    """−1 below zero, otherwise +1."""
    return where(value < 0, -1.0, 1.0)


def hypot(x: Scalar, y: Scalar) -> Scalar:
    """The length of (x, y), but at least 1e-6, so that it can divide and has a derivative at zero."""
    return ca.sqrt(x * x + (y * y + 1e-12))


def ramp(value: Scalar, start: Scalar, length: Scalar) -> Scalar:
    """0 up to `start`, then rising evenly to 1 over `length`, which may be zero."""
    return clip((value - start) / maximum(length, 1e-12), 0.0, 1.0)


def rotate(x: Scalar, y: Scalar, angle: Scalar) -> tuple[Scalar, Scalar]:
    """The vector (x, y) turned counterclockwise by `angle`."""
    cosine, sine = ca.cos(angle), ca.sin(angle)
    return x * cosine - y * sine, x * sine + y * cosine
