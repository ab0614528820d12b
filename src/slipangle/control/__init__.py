"""Drivers, actuators, sensors and chassis controllers."""

from slipangle.control.abs import ABS
from slipangle.control.actuators import BrakeActuator, Motor, SteeringActuator
from slipangle.control.esc import ESC
from slipangle.control.kalman import KalmanFilter
from slipangle.control.sensors import Sensors
from slipangle.control.tcs import TCS
from slipangle.control.torque_vectoring import TorqueVectoring
from slipangle.system.block import Block

CONTROLLERS: dict[str, type[Block]] = {
    "sensors": Sensors,
    "kalman-filter": KalmanFilter,
    "torque-vectoring": TorqueVectoring,
    "esc": ESC,
    "tcs": TCS,
    "abs": ABS,
    "brake-actuator": BrakeActuator,
    "motor": Motor,
    "steering-actuator": SteeringActuator,
}
"""By their names on the command line, in an order in which they can be listed together."""
