"""Tests that take several runs, one module each."""

from slipangle.analysis.procedures.base import Procedure
from slipangle.analysis.procedures.entry_speed import EntrySpeed
from slipangle.analysis.procedures.fishhook import FishhookSeries
from slipangle.analysis.procedures.sine_with_dwell import SineWithDwellSeries
from slipangle.analysis.procedures.sizing import steer_for
from slipangle.analysis.procedures.squeal import SquealThreshold

__all__ = ["PROCEDURES", "Procedure", "steer_for"]

PROCEDURES: dict[str, type[Procedure]] = {
    kind.name: kind for kind in (SineWithDwellSeries, FishhookSeries, EntrySpeed, SquealThreshold)
}
