"""The solvers on offer."""

from typing import NamedTuple


class Stage(NamedTuple):
    """One evaluation of the rates within a step. All three are fractions of the step."""

    input_time: float
    """When inputs are read."""
    weight: float
    """This stage's share of the step's result."""
    reach: float
    """How far along this stage's rates the next stage is evaluated."""


# Heun and Euler hold mid-step inputs, so a Simulator or an FMU that is fed those gives the same numbers.
FIXED_STEP = {
    "heun": (Stage(0.5, 1 / 2, 1.0), Stage(0.5, 1 / 2, 0.0)),
    "rk4": (Stage(0.0, 1 / 6, 0.5), Stage(0.5, 1 / 3, 0.5), Stage(0.5, 1 / 3, 1.0), Stage(1.0, 1 / 6, 0.0)),
    "euler": (Stage(0.5, 1.0, 0.0),),
}
ADAPTIVE = {"rk45": "RK45", "lsoda": "LSODA", "radau": "Radau"}
"""Our names for SciPy's classes."""

SOLVERS = (*FIXED_STEP, *ADAPTIVE)
