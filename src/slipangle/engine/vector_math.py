"""Elementary functions as polynomials without branches, since LLVM has none for vectors.

Each is good to a few units in the last place. Sine, cosine and tangent keep that absolute error for
angles up to 1e6 in float64 and 1e4 in float32.
"""

import functools
import math
from collections.abc import Callable
from fractions import Fraction

import numpy as np

from slipangle.engine.ir import Value

_PI = Fraction(3141592653589793238462643383279502884197, 10**39)
_LOG_2 = Fraction(693147180559945309417232121458176568075, 10**39)
_FEW_LANES = 4

# The nth coefficient of each power series, and the interval on which it is used.
_SERIES: dict[str, tuple[Callable[[int], Fraction], float, float]] = {
    "(sin(x)/x - 1)/x², in x²": (lambda n: Fraction(-((-1) ** n), math.factorial(2 * n + 3)), 0, 2.48),
    "(cos(x) - 1)/x², in x²": (lambda n: Fraction(-((-1) ** n), math.factorial(2 * n + 2)), 0, 2.48),
    "(atan(x)/x - 1)/x², in x²": (lambda n: Fraction(-((-1) ** n), 2 * n + 3), 0, 0.172),
    "(atanh(x)/x - 1)/x², in x²": (lambda n: Fraction(1, 2 * n + 3), 0, 0.03),
    "(exp(x) - 1 - x)/x²": (lambda n: Fraction(1, math.factorial(n + 2)), -0.35, 0.35),
}


@functools.cache
def _coefficients(series: str, tolerance: float) -> list[float]:
    """Chebyshev economization: cancel the top term with a Chebyshev polynomial while that costs little."""
    term, low, high = _SERIES[series]
    terms = np.array([term(n) for n in range(24)])
    to_unit = np.array([-Fraction(high) - Fraction(low), Fraction(2)]) / (Fraction(high) - Fraction(low))
    chebyshev = [np.array([Fraction(1)]), to_unit]
    while len(chebyshev) < len(terms):
        chebyshev.append(2 * np.convolve(to_unit, chebyshev[-1]) - np.append(chebyshev[-2], [0, 0]))
    while abs(error := terms[-1] / chebyshev[len(terms) - 1][-1]) * max(high, 0.25) < tolerance:
        terms = (terms - error * chebyshev[len(terms) - 1])[:-1]
    return [float(coefficient) for coefficient in terms]


def _polynomial(series: str, x: Value) -> Value:
    """Estrin's scheme has the shortest chain of operations. Horner's has the fewest, which counts in many lanes."""
    terms = [x.like(c) for c in _coefficients(series, float(np.finfo(x.module.dtype).eps))]
    if x.lanes > _FEW_LANES:
        return functools.reduce(lambda total, term: total * x + term, reversed(terms))
    while len(terms) > 1:
        terms = [terms[i] + x * terms[i + 1] if i + 1 < len(terms) else terms[i] for i in range(0, len(terms), 2)]
        x = x * x
    return terms[0]


def _fraction_bits(x: Value) -> int:
    return int(np.finfo(x.module.dtype).nmant)


def _reduce(x: Value, period: Fraction) -> tuple[Value, Value]:
    """x − k·period for the nearest whole k, and an integer whose low bits are k."""
    shift = 1.5 * 2.0 ** _fraction_bits(x)  # adding this rounds to a whole number
    shifted = x * float(1 / period) + shift
    whole = shifted - shift
    scale = 2 ** (_fraction_bits(x) // 2 - 3)  # short pieces, whose products with k are exact
    first = Fraction(round(period * scale), scale)
    second = Fraction(round((period - first) * scale**2), scale**2)
    rest = x - whole * float(first) - whole * float(second) - whole * float(period - first - second)
    return rest, shifted.as_bits()


def _negated_if_odd(x: Value, count: Value) -> Value:
    return x.as_bits().binary("xor", count.binary("shl", x.module.bits - 1)).as_real()


def _small_sine(x: Value) -> Value:
    square = x * x
    return x + x * square * _polynomial("(sin(x)/x - 1)/x², in x²", square)


def sin(x: Value) -> Value:
    rest, half_turns = _reduce(x, _PI)
    return _negated_if_odd(_small_sine(rest), half_turns)


def cos(x: Value) -> Value:
    rest, half_turns = _reduce(x, _PI)
    square = rest * rest
    return _negated_if_odd(1.0 + square * _polynomial("(cos(x) - 1)/x², in x²", square), half_turns)


def tan(x: Value) -> Value:
    rest, quarter_turns = _reduce(x, _PI / 2)
    square = rest * rest
    sine, cosine = _small_sine(rest), 1.0 + square * _polynomial("(cos(x) - 1)/x², in x²", square)
    odd = quarter_turns.cast("trunc", "i1")
    return odd.select(-cosine, sine) / odd.select(sine, cosine)


def _first_quadrant_angle(y: Value, x: Value) -> Value:
    """Turn (x, y) back by 0, 45° or 90° to within 22.5° of the x axis, with one division."""
    steep, middle = y > x * (math.sqrt(2) + 1), y > x * (math.sqrt(2) - 1)
    ratio = steep.select(-x, middle.select(y - x, y)) / steep.select(y, middle.select(y + x, x))
    square = ratio * ratio
    turned = steep.select(math.pi / 2, middle.select(math.pi / 4, 0.0))
    return turned + ratio + ratio * square * _polynomial("(atan(x)/x - 1)/x², in x²", square)


def atan(x: Value) -> Value:
    return _first_quadrant_angle(abs(x), x.like(1.0)).intrinsic("copysign", x)


def atan2(y: Value, x: Value) -> Value:
    angle = _first_quadrant_angle(abs(y), x.compare("oeq", 0.0).select(np.finfo(x.module.dtype).tiny, abs(x)))
    return (x < 0.0).select(math.pi - angle, angle).intrinsic("copysign", y)


def _exponential(x: Value) -> tuple[Value, Value]:
    """`power` and `excess`, where exp(x) = power·(1 + excess)."""
    bias = np.finfo(x.module.dtype).maxexp - 1
    low, high = -bias * math.log(2), (bias + 1) * math.log(2)  # here the power of two is 0 and infinity
    rest, exponent = _reduce((x < low).select(low, (x > high).select(high, x)), _LOG_2)
    power = exponent.binary("add", bias).binary("shl", _fraction_bits(x)).as_real()
    return power, rest + rest * rest * _polynomial("(exp(x) - 1 - x)/x²", rest)


def exp(x: Value) -> Value:
    power, excess = _exponential(x)
    return power * (1.0 + excess)


def expm1(x: Value) -> Value:
    power, excess = _exponential(x)
    return (x > 1.0).select(power * (1.0 + excess) - 1.0, power * excess + (power - 1.0))


def tanh(x: Value) -> Value:
    decay = expm1(-2.0 * abs(x))
    return (decay / (decay + 2.0)).intrinsic("copysign", x)


def log(x: Value) -> Value:
    # x = 2^exponent · mantissa, with the mantissa between √½ and √2
    exponent = x.as_bits().binary("sub", x.like(math.sqrt(0.5)).as_bits()).binary("ashr", _fraction_bits(x))
    mantissa = x.as_bits().binary("sub", exponent.binary("shl", _fraction_bits(x))).as_real()
    ratio = (mantissa - 1.0) / (mantissa + 1.0)
    square = ratio * ratio
    half = ratio + ratio * square * _polynomial("(atanh(x)/x - 1)/x², in x²", square)
    finite = exponent.cast("trunc", "i32").cast("sitofp", x.element) * math.log(2) + 2.0 * half
    return (x > 0.0).select((x < math.inf).select(finite, x), x.compare("oeq", 0.0).select(-math.inf, math.nan))


def power(base: Value, exponent: Value) -> Value:
    size = exponent.compare("oeq", 0.0).select(1.0, exp(exponent * log(abs(base))))
    parity = exponent - 2.0 * (exponent * 0.5).intrinsic("floor")
    sign = parity.compare("oeq", 0.0).select(1.0, parity.compare("oeq", 1.0).select(-1.0, math.nan))
    return (base < 0.0).select(sign * size, size)
