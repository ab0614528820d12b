"""Tests that take several runs, one module each."""

from slipangle.analysis.procedures.base import Procedure
from slipangle.analysis.procedures.sizing import steer_for

__all__ = ["PROCEDURES", "Procedure", "steer_for"]

PROCEDURES: dict[str, type[Procedure]] = {}
