"""An independent suspension, with its ratios worked into curves at the wheel."""

from typing import Any

import numpy as np

from slipangle.core.column import Array
from slipangle.core.errors import InputError
from slipangle.formats.carsim.echo import Curve, Echo, table
from slipangle.formats.carsim.functions import function, of_axle

TRAVELS = np.linspace(-0.16, 0.16, 129)  # m

_SLIDING = 0.005  # m/s; a spring's hysteresis becomes friction in the damper, fully built up at this speed
_COMPLIANCE = {
    "steer_per_fy": "CS_FY",
    "steer_per_mz": "CS_MZ",
    "toe_per_fx": "CT_FX",
    "lean_per_fy": "CI_FY",
    "lean_per_mz": "CI_MZ",
    "camber_per_fx": "CC_FX",
}


def suspension(echo: Echo, axle: int, sprung_load: float, radius: float, track: float) -> dict[str, Any]:
    """`sprung_load` is that on one spring's wheel at rest, and `radius` the loaded one."""
    camber, toe, inward = (of_axle(echo, name, axle) for name in ("CAMBER", "TOE", "SUSP_LAT"))
    outward = -(inward.slope(TRAVELS) + radius * camber.slope(TRAVELS))  # of the contact point
    spring, friction = _spring(echo, axle, sprung_load)
    damper, damper_ratio = of_axle(echo, "FD", axle), _gradient(echo, of_axle(echo, "CMP_DAMP", axle), "CMP_DAMP")
    speeds = np.union1d(damper.knots.round(9), [-2.0, -_SLIDING, _SLIDING, 2.0])
    values = {
        "spring": table(TRAVELS, spring),
        "damper": table(speeds, damper.at(speeds) + friction / damper_ratio * np.clip(speeds / _SLIDING, -1, 1)),
        "damper_ratio": damper_ratio,
        "anti_roll_bar": _field(function(echo, "MX_AUX", axle)),
        "anti_roll_damper": echo.number("DAUX", axle, unit="N*m*s/rad", default=0.0) or None,
        "roll_center_height": table(TRAVELS, outward * track / 2, "hold"),
        "toe": echo.of_both_sides("A_TOE", axle, "rad"),
        "toe_change": table(TRAVELS, toe.at(TRAVELS)),
        "camber": echo.of_both_sides("A_CAMBER", axle, "rad"),
        "camber_change": table(TRAVELS, camber.at(TRAVELS)),
        "compliance": {
            ours: _gradient(echo, of_axle(echo, theirs, axle), f"{theirs}({axle})") or None
            for ours, theirs in _COMPLIANCE.items()
        },
    }
    return values | _stop(echo, axle, "bump", 1.0) | _stop(echo, axle, "rebound", -1.0)


def longitudinal_slopes(echo: Echo, axle: int, radius: float) -> tuple[Array, Array]:
    """How far the braked wheel's contact point, and the wheel center, move forward for each unit of travel."""
    forward, dive = (of_axle(echo, name, axle).slope(TRAVELS) for name in ("SUSP_X", "SUSP_DIVE"))
    return forward - radius * dive, forward


def _spring(echo: Echo, axle: int, sprung_load: float) -> tuple[Array, float]:
    """At the wheel: the force over TRAVELS, about the compression that carries the car, and half the hysteresis."""
    seat, pushed, released = (of_axle(echo, name, axle) for name in ("CMP_SPR_SEAT", "FS_COMP", "FS_EXT"))

    def force(compression: Array) -> Array:
        return (pushed.at(compression) + released.at(compression)) / 2

    trials = np.linspace(-2, 2, 8001)
    forces = np.maximum.accumulate(force(trials))
    if not forces[0] < sprung_load / seat.slope() < forces[-1]:
        raise InputError(f"{echo.source}: the spring FS_COMP({axle}) cannot carry the car.")
    at_rest = np.interp(sprung_load / seat.slope(), forces, trials) - seat.at(np.array(0.0))
    friction = float((pushed.at(at_rest) - released.at(at_rest)) / 2 * seat.slope())
    return force(at_rest + seat.at(TRAVELS)) * seat.slope(TRAVELS) - sprung_load, friction


def _stop(echo: Echo, axle: int, end: str, way: float) -> dict[str, Any]:
    names = ("CMP_JSTOP", "F_JNC_STOP") if way > 0 else ("CMP_RSTOP", "F_REB_STOP")
    ratio, stop = (of_axle(echo, name, axle) for name in names)
    fine = np.linspace(0, 0.4, 4001)
    forces = way * stop.at(ratio.at(way * fine)) * ratio.slope(way * fine)
    if not (touching := forces > 1e-6).any():
        return {}
    gap = fine[max(int(np.argmax(touching)) - 1, 1)]
    past = np.concatenate([[0.0], np.geomspace(1e-4, 0.1, 31)])
    return {f"{end}_travel": gap, f"{end}_stop": table(past, np.interp(gap + past, fine, forces) * (past > 0))}


def _field(curve: Curve) -> Any:
    return table(curve.knots, curve.at(curve.knots)) if len(curve.knots) else float(curve.slope())


def _gradient(echo: Echo, curve: Curve, name: str) -> float:
    if len(curve.knots):
        echo.notes.append(f"the curvature of {name}: its slope at zero is used")
    return float(curve.slope())
