"""Rack-and-pinion steering with a torsion bar and a boost on the rack."""

from typing import Any

import numpy as np

from slipangle.core.errors import InputError
from slipangle.core.units import deg
from slipangle.formats.carsim.echo import Echo, table
from slipangle.formats.carsim.functions import function

_LOCK = 40 * deg


def steering(echo: Echo) -> dict[str, Any]:
    shaft, rack = function(echo, "ISHAFT_KIN"), function(echo, "RACK_TRAVEL", 1)
    left, right = (function(echo, "RACK_KIN", 1, side) for side in (1, 2))
    pinion_radius = float(rack.slope() * shaft.slope())
    if not (gearing := pinion_radius * float(left.slope() + right.slope()) / 2) > 0:
        raise InputError(f"{echo.source}: RACK_TRAVEL and RACK_KIN do not turn the wheels the way of the hand wheel.")
    straight = np.linspace(0, _LOCK, 81)  # the road-wheel angles that a fixed ratio would give
    travel = rack.at(shaft.at(straight / gearing))
    inner, outer = (side.at(travel) - side.at(travel[0]) for side in (left, right))
    return {
        "ratio": 1 / gearing,
        "progression": table(straight, (inner + outer) / 2),
        "ackermann": table((inner + outer) / 2, inner - outer),
        "system": {
            "caster": echo.of_both_sides("A_CASTER", 1, "rad"),
            "kingpin_inclination": echo.of_both_sides("A_KPI", 1, "rad"),
            "kingpin_offset": echo.of_both_sides("L_KPO", 1, "m"),
            "caster_offset": echo.of_both_sides("X_KPO", 1, "m"),
            "linkage_compliance": float(function(echo, "STEER_COMP", 1).slope()) or None,
            "column_stiffness": float(function(echo, "M_TBAR").slope()),
            "damping": echo.number("D_RACK", 1, unit="N*s/m") * pinion_radius**2 or None,
            "friction": echo.number("HYS_RACK", 1, unit="N") * abs(pinion_radius) or None,
            "hand_wheel_inertia": echo.number("I_COL", unit="kg*m^2") or None,
            **_assist(echo, abs(pinion_radius)),
        },
    }


def _assist(echo: Echo, pinion_radius: float) -> dict[str, Any]:
    speed = echo.number("SPEED_TARGET_CONSTANT", 1, unit="km/h", default=80.0)
    if echo.form("F_BOOST_R") == "CARPET" or echo.form("F_BOOST_R_V") not in (None, "CONSTANT"):
        echo.notes.append(f"how F_BOOST_R changes with speed: it is taken at {speed:g} km/h")
    boost = function(echo, "F_BOOST_R", other=speed)
    torques = np.union1d(boost.knots[boost.knots > 1e-9], np.arange(0.0, 31.0))
    torques = torques[np.diff(torques, prepend=-1) > 1e-6]
    forces = np.clip(boost.at(torques) - boost.at(torques[0]), 0, echo.number("F_BOOST_MAX", unit="N"))
    if not forces.any():
        return {}
    return {"assist": table(torques, forces * pinion_radius), "assist_lag": echo.number("TC_BOOST", unit="s") or None}
