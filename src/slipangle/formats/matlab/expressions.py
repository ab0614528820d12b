"""The value of a MATLAB expression: arithmetic on numbers, lists of plain numbers, and structs."""

import functools
import math
import operator
import re
import statistics
from collections.abc import Callable
from typing import Any, NamedTuple

from lark import Lark, LarkError, Transformer_NonRecursive, v_args
from lark.exceptions import VisitError

NAME = r"[A-Za-z]\w*(?:\.[A-Za-z]\w*)*"

_GRAMMAR = rf"""
?sum: product | sum SIGN product -> binary
?product: signed | product TIMES signed -> binary
?signed: power | SIGN signed -> unary
?power: atom | power POWER exponent -> binary
?exponent: atom | SIGN exponent -> unary
?atom: NUMBER -> number | NAME -> variable | NAME "(" (sum ("," sum)*)? ")" -> call | "(" sum ")"
     | TEXT -> text | LIST -> listed
SIGN: "+" | "-"
TIMES: /\.?[*\/]/
POWER: /\.?\^/
NUMBER: /(\d+\.?\d*|\.\d+)([eEdD][-+]?\d+)?/
NAME: /{NAME}/
TEXT: /'[^']*'|"[^"]*"/
LIST: /\[[^\[\]]*\]'?/
%ignore /\s+/
"""
_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "^": math.pow}
_CONSTANTS = {"pi": math.pi, "NaN": math.nan, "nan": math.nan, "Inf": math.inf, "inf": math.inf}
_FUNCTIONS: dict[str, Callable[..., float]] = {
    **{name: getattr(math, name) for name in ("sqrt", "exp", "log", "log10", "hypot", "floor", "ceil")},
    **{name: getattr(math, name) for name in ("sin", "cos", "tan", "asin", "acos", "atan", "atan2")},
    "abs": abs,
    "min": min,
    "max": max,
    "sum": sum,
    "mean": statistics.fmean,
    "power": math.pow,
    "deg2rad": math.radians,
    "rad2deg": math.degrees,
    "double": float,
    "round": lambda x: math.copysign(math.floor(abs(x) + 0.5), x),
    "sind": lambda x: math.sin(math.radians(x)),
    "cosd": lambda x: math.cos(math.radians(x)),
    "tand": lambda x: math.tan(math.radians(x)),
    "atand": lambda x: math.degrees(math.atan(x)),
}
_NEVER_A_NUMBER = re.compile(
    r"[\[{@'\"]|[^'\"]*:|(figure|plot3?|subplot|legend|axes|gc[af]|zeros|ones|eye|linspace|size|length|ss|tf)\b"
)


class Unknown(NamedTuple):
    """A value that only MATLAB could work out."""

    reason: str
    was_a_number: bool = False


class Other(NamedTuple):
    """Certainly not one number: a matrix, a loop counter, a figure's handle."""


class _UnreadableError(Exception):
    pass


def evaluate(expression: str, look_up: Callable[[str], Any]) -> Any:
    """A float, a list of floats, text, a dict for a struct, Other or Unknown. `look_up` gives None for no variable."""
    try:
        return _Evaluator(look_up).transform(_parser().parse(expression))
    except LarkError as error:
        cause = error.orig_exc if isinstance(error, VisitError) else None
    if _NEVER_A_NUMBER.match(expression):
        return Other()
    if isinstance(cause, _UnreadableError):
        return Unknown(str(cause))
    failed = "has no finite value" if isinstance(cause, ArithmeticError | ValueError) else "is not plain arithmetic"
    return Unknown(f"{expression[:60]!r} {failed}")


@functools.cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="sum", parser="lalr")


@v_args(inline=True)
class _Evaluator(Transformer_NonRecursive[Any, Any]):
    def __init__(self, look_up: Callable[[str], Any]) -> None:
        super().__init__()
        self._look_up = look_up

    def number(self, digits: str) -> float:
        return float(digits.lower().replace("d", "e"))

    def text(self, quoted: str) -> str:
        return quoted[1:-1]

    def listed(self, bracketed: str) -> float | list[float]:
        items = [float(item) for item in re.split(r"[\s,;]+", bracketed.strip("[]' \t\n"))]
        return items[0] if len(items) == 1 else items

    def unary(self, sign: str, value: float) -> float:
        return self.binary(0.0, sign, value)

    def binary(self, left: Any, symbol: str, right: Any) -> float:
        if not (isinstance(left, float) and isinstance(right, float)):
            raise TypeError(symbol)
        return _OPERATORS[symbol[-1]](left, right)

    def variable(self, name: str) -> Any:
        value = self._look_up(str(name))
        if isinstance(value, Unknown):
            raise _UnreadableError(f"it needs {name}, which only MATLAB could work out")
        if value is None and name not in _CONSTANTS:
            raise _UnreadableError(f"it needs {name}, which the script has not set by then")
        return _CONSTANTS[name] if value is None else value

    def call(self, name: str, *arguments: Any) -> Any:
        if self._look_up(str(name)) is not None:
            (position,) = arguments
            if position < 1 or not position.is_integer():
                raise IndexError(position)
            return float(self.variable(name)[int(position) - 1])
        if name == "struct":
            return {str(field): value for field, value in zip(arguments[::2], arguments[1::2], strict=True)}
        if name not in _FUNCTIONS:
            raise _UnreadableError(f"it calls {name}, and a script is never run")
        return float(_FUNCTIONS[name](*arguments))
