"""Each compiled operation against NumPy, in both precisions, on scalars and in lanes."""

import casadi as ca
import numpy as np
import pytest

import slipangle as sa
from slipangle.engine.mapped import Mapped

NONE = np.empty(0)
FORMS = [("float64", 1), ("float64", 2), ("float64", 8), ("float32", 1), ("float32", 4), ("float32", 16)]
ELEMENTARY = {
    "sin": np.sin, "cos": np.cos, "tan": np.tan, "atan": np.arctan, "asin": np.arcsin, "acos": np.arccos,
    "exp": np.exp, "expm1": np.expm1, "log": np.log, "tanh": np.tanh, "sinh": np.sinh, "cosh": np.cosh,
    "sqrt": np.sqrt,
}  # fmt: skip

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


@pytest.fixture(scope="module", params=FORMS, ids=lambda form: f"{form[0]}x{form[1]}")
def form(request):
    return request.param


def compiled(form, formulas):
    """`formulas` of x and y, as a function that gives each one's values by name."""
    x, y = ca.SX.sym("x"), ca.SX.sym("y")
    outputs = ca.vertcat(*(formula(x, y) for formula in formulas.values()))
    mapped = Mapped(ca.Function("f", [ca.SX(0, 1), ca.vertcat(x, y)], [outputs]), form[1], form[0])
    return lambda x, y=0: dict(zip(formulas, mapped(NONE, np.array(np.broadcast_arrays(x, y)), NONE), strict=True))


@pytest.fixture(scope="module")
def elementary(form):
    formulas = {name: lambda x, y, name=name: getattr(ca, name)(x) for name in ELEMENTARY}
    return compiled(form, formulas | {"atan2": ca.atan2, "pow": ca.power})


def both_signs(precision, smallest, largest):
    """From the smallest to the largest size in even ratios, and evenly where most arguments lie."""
    sizes = np.concatenate([np.geomspace(smallest, largest, 4001), np.linspace(0, min(largest, 30), 4001)])
    return np.concatenate([sizes, -sizes]).astype(precision).astype(float)


@pytest.mark.parametrize("name", ["atan", "asin", "acos", "exp", "expm1", "log", "tanh", "sinh", "cosh", "sqrt"])
def test_a_function_is_good_to_six_last_places_over_its_whole_range(form, elementary, name):
    limits = np.finfo(form[0])
    growing = -np.log(float(limits.tiny))
    largest = {"asin": 1, "acos": 1} | dict.fromkeys(["exp", "expm1", "sinh", "cosh"], growing)
    x = both_signs(form[0], float(limits.tiny) * 4, largest.get(name, float(limits.max) / 4))
    np.testing.assert_allclose(elementary(x)[name], ELEMENTARY[name](x), rtol=6 * limits.eps, atol=float(limits.tiny))


def test_sine_cosine_and_tangent_are_good_to_the_last_places_over_many_turns(form, elementary):
    eps = np.finfo(form[0]).eps
    x = both_signs(form[0], 1e-30, 1e6 if form[0] == "float64" else 1e4)
    found = elementary(x)
    np.testing.assert_allclose(found["sin"], np.sin(x), rtol=0, atol=3 * eps)
    np.testing.assert_allclose(found["cos"], np.cos(x), rtol=0, atol=3 * eps)
    assert (np.abs(found["tan"] - np.tan(x)) <= 4 * eps * (1 + np.tan(x) ** 2)).all()
    small = np.abs(x) < 1
    np.testing.assert_allclose(found["sin"][small], np.sin(x[small]), rtol=3 * eps)
    np.testing.assert_allclose(found["tan"][small], np.tan(x[small]), rtol=4 * eps)


def test_atan2_is_right_in_all_quadrants_and_on_the_axes(form, elementary):
    values = np.append(both_signs(form[0], 1e-15, 1e15)[::97], 0.0) + 0.0
    y, x = (part.ravel() for part in np.meshgrid(values, values))
    np.testing.assert_allclose(elementary(y, x)["atan2"], np.arctan2(y, x), rtol=4 * np.finfo(form[0]).eps)


def test_a_power_takes_any_base_with_a_whole_exponent(form, elementary):
    bases, exponents = [0, 1e-3, 0.5, 1, 7.5, 1000, -1, -2.5], [0, 1, 2, 3, -1, -2, 0.5, 1.75, -0.25]
    x, y = (part.ravel().astype(form[0]).astype(float) for part in np.meshgrid(bases, exponents))
    np.testing.assert_allclose(elementary(x, y)["pow"], x**y, rtol=30 * np.finfo(form[0]).eps)


@pytest.mark.parametrize("name", ELEMENTARY)
def test_infinity_and_nan_give_what_numpy_gives(form, elementary, name):
    x = np.array([np.inf, -np.inf, np.nan, 0.0, *([] if name in ("sin", "cos", "tan") else [1e30, -1e30])], form[0])
    np.testing.assert_allclose(elementary(x)[name], ELEMENTARY[name](x), rtol=1e-6)


def test_arithmetic_and_logic_agree_with_casadi(form):
    formulas = {
        "add": lambda x, y: x + y, "sub": lambda x, y: x - y, "mul": lambda x, y: x * y, "div": lambda x, y: x / y,
        "neg": lambda x, y: -x, "abs": lambda x, y: ca.fabs(x), "twice": lambda x, y: 2 * x, "sq": lambda x, y: x**2,
        "inv": lambda x, y: 1 / x, "floor": lambda x, y: ca.floor(x), "ceil": lambda x, y: ca.ceil(x),
        "sign": lambda x, y: ca.sign(x), "copysign": ca.copysign, "fmod": ca.fmod, "hypot": ca.hypot,
        "fmin": ca.fmin, "fmax": ca.fmax, "lt": lambda x, y: x < y, "le": lambda x, y: x <= y,
        "eq": lambda x, y: x == y, "ne": lambda x, y: x != y, "not": lambda x, y: ca.logic_not(x),
        "and": ca.logic_and, "or": ca.logic_or, "if_else": lambda x, y: ca.if_else(x > 0, 1 / x, y),
        "if_else_zero": lambda x, y: ca.if_else(x, y / x, 0), "constpow": lambda x, y: ca.fabs(x) ** 1.5,
    }  # fmt: skip
    values = [-3.5, -1.0, 0.0, 0.25, 1.0, 2.0, 7.75]
    x, y = (part.ravel() for part in np.meshgrid(values, values))
    for name, found in compiled(form, formulas)(x, y).items():
        expected = formulas[name](ca.DM(x), ca.DM(y)).full().ravel()
        np.testing.assert_allclose(found, expected, rtol=4 * np.finfo(form[0]).eps, err_msg=name)


def test_an_operation_that_cannot_be_compiled_is_named():
    with pytest.raises(sa.InputError, match="erf"):
        compiled(FORMS[0], {"erf": lambda x, y: ca.erf(x)})
