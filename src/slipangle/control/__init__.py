"""Drivers, actuators, sensors and chassis controllers."""

from slipangle.control.abs import ABS
from slipangle.control.esc import ESC
from slipangle.control.tcs import TCS
from slipangle.system.block import Block

CONTROLLERS: dict[str, type[Block]] = {"esc": ESC, "tcs": TCS, "abs": ABS}
"""By their names on the command line, in an order in which they can be listed together."""
