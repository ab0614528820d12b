"""The steering that gives a lateral acceleration, by which the standard tests size their inputs."""

import math
from typing import Any

from slipangle.analysis.procedures.base import Drive
from slipangle.core.errors import InputError
from slipangle.core.record import Unit
from slipangle.core.units import g, kmh
from slipangle.maneuvers.base import LARGEST_ROAD_WHEEL
from slipangle.maneuvers.step_steer import StepSteer
from slipangle.vehicle.vehicle import Vehicle

_CLOSE = 1e-3
_MOST_TRIES = 25


def steer_for(car: Vehicle, *, ay: float | str, speed: float | str, **options: Any) -> float:
    """The hand-wheel angle at which a car corners steadily with `ay` at `speed`. `options` go to `simulate`."""
    wanted, speed = Unit("m/s^2").number("ay", ay), Unit("m/s").number("speed", speed, above=0)
    angle = steady_angle(Drive(car, options), wanted, speed)
    if math.isnan(angle):
        raise InputError(f"The car does not corner steadily with {wanted / g:.2f} g at {speed / kmh:.0f} km/h.")
    return angle


def steady_angle(drive: Drive, ay: float, speed: float) -> float:
    """As `steer_for`, but NaN if there is none. It brackets the angle, and steps in proportion where it can."""
    low, high = 0.0, LARGEST_ROAD_WHEEL
    angle = min(drive.car.wheelbase * abs(ay) / speed**2, high / 2)
    for _ in range(_MOST_TRIES if ay else 0):
        run = drive(StepSteer(speed=speed, road_wheel=math.copysign(angle, ay), start=0, ramp=1, duration=6))
        share = run.metrics["ay_steady"] / ay
        if abs(share - 1) < _CLOSE:
            return float(run["hand_wheel"][-1])
        low, high = (angle, high) if 0 < share < 1 else (low, angle)
        angle = angle / share if share > 0 and low < angle / share < high else (low + high) / 2
    return math.nan if ay else 0.0
