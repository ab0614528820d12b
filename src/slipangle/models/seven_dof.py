"""The 7-DOF car: a planar body on four spinning wheels, with quasi-static load transfer."""

from collections.abc import Mapping
from typing import ClassVar

from slipangle.core import math
from slipangle.core.math import Scalar
from slipangle.core.signals import Signals
from slipangle.core.symbolic import side_by_side
from slipangle.models.base import STEERING_INPUTS, TORQUE_INPUTS, Model
from slipangle.models.load_transfer import wheel_loads
from slipangle.models.planar import Acceleration, initial_motion, planar_motion, point_velocity
from slipangle.models.wheel import WheelResponse, by_wheel, initial_wheel, spinning_wheel, with_suffixes
from slipangle.system.block import Values
from slipangle.tires.contact import HOLDING_STATES, Footprint
from slipangle.vehicle.vehicle import Vehicle, Wheel

Load = tuple[Scalar, Scalar, Scalar]
"""Forces along and across the car, and the yaw moment about its CG."""


class SevenDof(Model):
    """Longitudinal, lateral and yaw motion, and the spin of each wheel."""

    name: ClassVar[str] = "7dof"
    inputs: ClassVar[Mapping[str, float | None]] = STEERING_INPUTS | TORQUE_INPUTS | {"friction_scale": 1.0}
    outputs: ClassVar[Mapping[str, str]] = {"transfer_ax": "m/s^2", "transfer_ay": "m/s^2"}
    auxiliary: ClassVar[tuple[str, ...]] = ("transfer_ax", "transfer_ay", *HOLDING_STATES)

    def initial_conditions(self, start: Signals, car: Vehicle) -> Values:
        return self.cruise_torque(start, car)

    def initial_state(self, signals: Signals, car: Vehicle) -> Values:
        body = initial_motion(signals)
        wheels = [initial_wheel(wheel, point_velocity(body, wheel.x, wheel.y)[0]) for wheel in car.wheels]
        return body | {"transfer_ax": 0.0, "transfer_ay": body["vx"] * body["yaw_rate"]} | with_suffixes(wheels)

    def equations(self, state: Signals, signals: Signals, car: Vehicle) -> tuple[Values, Values]:
        gravity_x, gravity_y, pressing = self.road.gravity(state["yaw"])
        loads = wheel_loads(car, pressing, state["transfer_ax"], state["transfer_ay"])
        wheels, (fx, fy, mz) = self.four_wheels(state, signals, car, loads, wheel_angles(signals, car))
        drag = car.aero.drag(state["vx"])
        acceleration = Acceleration((fx - drag) / car.mass + gravity_x, fy / car.mass + gravity_y, mz / car.yaw_inertia)
        rates, outputs = planar_motion(state, acceleration)
        # Loads depend on forces, and forces on loads. A lag of two steps breaks that loop.
        rates["transfer_ax"] = (fx / car.mass - state["transfer_ax"]) / (2 * self.stable_step)
        rates["transfer_ay"] = (fy / car.mass - state["transfer_ay"]) / (2 * self.stable_step)
        rates |= with_suffixes(wheel.rates for wheel in wheels)
        return rates, outputs | {"drag": drag} | with_suffixes(wheel.signals for wheel in wheels)

    def four_wheels(
        self, state: Signals, signals: Signals, car: Vehicle, loads: list[Scalar], angles: list[Scalar]
    ) -> tuple[list[WheelResponse], Load]:
        """Each wheel's response, and what they do to the body together."""

        def steered(
            wheel: Wheel,
            own: Values,
            fz: Scalar,
            angle: Scalar,
            friction: Scalar,
            drive: Scalar,
            brake: Scalar,
        ) -> tuple[WheelResponse, Load]:
            along, across = math.rotate(*point_velocity(state, wheel.x, wheel.y), -angle)
            response = spinning_wheel(
                wheel, own, Footprint(along, across, fz, friction), drive, brake, self.stable_step
            )
            response.signals["wheel_angle"] = angle
            fx, fy = math.rotate(response.forces.fx, response.forces.fy, angle)
            return response, (fx, fy, wheel.x * fy - wheel.y * fx + response.forces.mz)

        wheels = car.wheels
        friction = [
            scale * self.friction_factor(state, car, wheel.x, wheel.y)
            for wheel, scale in zip(wheels, signals["friction_scale"], strict=True)
        ]
        torques = signals["drive_torque"], signals["brake_torque"]
        results = side_by_side(steered, wheels, by_wheel(state), loads, angles, friction, *torques)
        # Summing axle by axle makes a mirrored run mirror exactly.
        fx, fy, mz = ((fl + fr) + (rl + rr) for fl, fr, rl, rr in zip(*(load for _, load in results), strict=True))
        return [response for response, _ in results], (fx, fy, mz)


def wheel_angles(signals: Signals, car: Vehicle) -> list[Scalar]:
    front, rear = car.steering.axle_angles(signals["road_wheel"], signals["rear_road_wheel"])
    return [*car.steering.front_angles(front, car.front.track, car.wheelbase), rear, rear]
