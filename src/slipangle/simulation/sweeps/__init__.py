"""Many variants of one run: in vector lanes, on all cores or on a cluster."""

from slipangle.simulation.sweeps.entry import sweep

__all__ = ["sweep"]
