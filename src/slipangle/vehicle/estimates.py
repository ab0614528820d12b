"""The rules that supply what a car does not give. Each may use the ones before it."""

import functools
from typing import Any

from slipangle.core import math
from slipangle.core.math import Scalar
from slipangle.core.record import Estimate
from slipangle.vehicle.vehicle import AXLES, Vehicle


class Estimator:
    """Collects estimates, and reads a path as given or as estimated so far."""

    def __init__(self, car: Vehicle) -> None:
        self.car = car
        self.found: dict[str, Estimate] = {}

    def given(self, path: str) -> Any:
        return functools.reduce(getattr, path.split("."), self.car)

    def __getitem__(self, path: str) -> Any:
        return self.found[path].value if path in self.found else self.given(path)

    def offer(self, path: str, value: Scalar | None, rule: str, *, customary: bool = False) -> None:
        """Take `value` unless the path has one already."""
        if self[path] is None and value is not None:
            self.found[path] = Estimate(value, rule, customary)


def estimate_missing(car: Vehicle) -> dict[str, Estimate]:
    known = Estimator(car)
    _wheels(known)
    _body(known)
    return known.found


def _wheels(known: Estimator) -> None:
    car = known.car
    for axle, other, load in zip(AXLES, reversed(AXLES), car.static_loads, strict=True):
        tire = known[f"{axle}.tire"]
        known.found |= {f"{axle}.tire.{path}": estimate for path, estimate in tire.estimates().items()}
        known.offer(f"{axle}.wheel_radius", tire.rolling_radius(load, 0.0), "the tire's own", customary=True)
        for name in ("track", "wheel_radius", "wheel_inertia"):
            known.offer(f"{axle}.{name}", known.given(f"{other}.{name}"), f"as on the {other} axle")
        known.offer(f"{axle}.track", 0.55 * car.wheelbase, "0.55 × wheelbase")
        known.offer(f"{axle}.wheel_radius", 0.115 * car.wheelbase, "0.115 × wheelbase")
        inertia = 0.008 * car.mass * known[f"{axle}.wheel_radius"] ** 2
        known.offer(f"{axle}.wheel_inertia", inertia, "0.008 × mass × wheel radius²")


def _body(known: Estimator) -> None:
    car = known.car
    track = (known["front.track"] + known["rear.track"]) / 2
    known.offer("cg_height", 0.35 * track, "0.35 × track")
    known.offer("yaw_inertia", car.mass * car.cg_to_front * car.cg_to_rear, "mass × cg_to_front × cg_to_rear")
    known.offer("steering.ratio", 16.0, "usual for a passenger car")
    known.offer(
        "front_transfer_share",
        car.cg_to_rear / car.wheelbase,
        "the front's share of the weight",
        customary=True,
    )
    bias = math.minimum((car.cg_to_rear + 0.8 * known["cg_height"]) / car.wheelbase, 0.9)
    known.offer("brakes.front_share", bias, "the front's share of the load at 0.8 g, at most 0.9", customary=True)
    if car.aero.drag_coefficient is not None:
        known.offer("aero.frontal_area", 0.9 * track**2, "0.9 × track²")
        known.offer("aero.air_density", 1.206, "air at 20 °C and sea level", customary=True)
