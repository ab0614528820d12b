"""A tire law on arrays, through the same machine code as in a run."""

from typing import Any

import casadi as ca
import numpy as np

from slipangle.core import math
from slipangle.core.errors import InputError
from slipangle.core.record import Unit
from slipangle.core.symbolic import column, twin
from slipangle.engine.machine_code import native_lanes
from slipangle.engine.mapped import Mapped
from slipangle.tires.base import Contact, Tire, TireForces

_INPUTS = {
    "fz": "N",
    "slip_ratio": "",
    "slip_angle": "rad",
    "inclination": "rad",
    "speed": "m/s",
    "friction_scale": "",
}
_COMPILED: dict[int, Mapped] = {}


def evaluate(tire: Tire, *inputs: Any) -> TireForces:
    """`Tire.forces`, with its arguments in order."""
    try:
        arrays = np.broadcast_arrays(
            *(np.asarray(Unit(unit).to_si(x), float) for unit, x in zip(_INPUTS.values(), inputs, strict=True))
        )
    except (TypeError, ValueError) as error:
        raise InputError(f"forces takes numbers, or arrays that broadcast: {error}") from error
    points = np.array([array.ravel() for array in arrays])
    if (np.abs(points[2]) > math.pi / 2 + 1e-4).any():
        raise InputError(f"slip_angle = {np.nanmax(np.abs(points[2])):g} rad is beyond 90°. Is it in degrees?")
    structure, numbers, data = tire.flat
    if structure not in _COMPILED:
        _COMPILED[structure] = _compile(tire)
    return TireForces(*(row.reshape(arrays[0].shape)[()] for row in _COMPILED[structure](numbers, points, data)))


def _compile(tire: Tire) -> Mapped:
    (law,), parameters = twin([("", tire)])
    law = law.completed()
    point = ca.SX.sym("point", len(_INPUTS))
    fz, slip_ratio, slip_angle, *others = ca.vertsplit(point)
    lateral_slip = math.tan(math.clip(slip_angle, -math.pi / 2 + 1e-9, math.pi / 2 - 1e-9))
    contact = Contact(fz, slip_ratio, lateral_slip, others[0], others[1], others[2], law.initial_state())
    forces = law.contact_forces(contact, law.handedness())
    return Mapped(ca.Function("tire", [column(parameters.values()), point], [column(forces)]), native_lanes("float64"))
