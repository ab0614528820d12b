"""Measured logs and other simulators' results. Each format has a module that gives its channels."""

from slipangle.formats.logs.log import Log
from slipangle.formats.logs.reading import read_log

__all__ = ["Log", "read_log"]
