"""Gymnasium environments. They need the gym extra."""

from slipangle.simulation.environment import Environment, Task, VectorEnvironment

__all__ = ["Environment", "Task", "VectorEnvironment"]
