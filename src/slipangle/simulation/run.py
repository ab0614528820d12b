"""The result of one run."""

import functools
import importlib.metadata
from typing import Any

import numpy as np

from slipangle.core.column import Array
from slipangle.core.signals import without_wheel
from slipangle.core.trace import Event, Metric, Trace
from slipangle.engine.problem import Problem
from slipangle.simulation.recording import Recording
from slipangle.simulation.scenario import Scenario

_WHEEL_NAMES = {"fl": "front left", "fr": "front right", "rl": "rear left", "rr": "rear right"}


class Run(Trace):
    """Every signal of a run by name, with its metrics, its events and the record of how it was made.

    Attributes:
        vehicle, maneuver, road, controllers, model, solver: what `simulate` was given.
        ending: why the run ended before its time, such as "rollover", or None.
        steps: for an adaptive solver, the time and the size of each step it took, as two columns.
    """

    def __init__(
        self,
        scenario: Scenario,
        problem: Problem,
        solver: str,
        states: Array,
        status: int,
        steps: Array | None,
    ) -> None:
        compiled = scenario.compiled()
        self._scenario, self._problem, self._system = scenario, problem, compiled.system
        self._recording = Recording(compiled, problem, states)
        super().__init__(self._recording, self._system.units)
        self.vehicle, self.maneuver, self.road = scenario.car, scenario.maneuver, scenario.model.road
        self.controllers, self.model, self.solver = (
            list(scenario.controllers.values()),
            scenario.model.name,
            solver,
        )
        self.ending = self._system.endings[status - 1] if status else None
        self.steps = steps

    @functools.cached_property
    def _measured(self) -> list[Metric]:
        return self.maneuver.measure(self)

    @functools.cached_property
    def metrics(self) -> dict[str, float]:
        """The maneuver's figures in SI units. One that is undefined is NaN, with its reason in `events`."""
        return {metric.name: float(metric.value) for metric in self._measured}

    @property
    def metric_units(self) -> dict[str, str]:
        return {metric.name: metric.unit for metric in self._measured}

    @functools.cached_property
    def events(self) -> list[Event]:
        """When each notable thing first happened, in order, and then why any metric is undefined."""
        messages = self._system.events
        flags = [name for name in self if without_wheel(name) in messages]
        self._recording.compute(flags)
        events = []
        for name in flags:
            if (active := self[name] > 0).any():
                kind = without_wheel(name)
                message = messages[kind].format(wheel=_WHEEL_NAMES.get(name[-2:], ""))
                events.append(Event(float(self.time[np.argmax(active)]), kind, message))
        undefined: dict[str, list[str]] = {}
        for metric in self._measured:
            if np.isnan(metric.value):
                undefined.setdefault(metric.undefined_because, []).append(metric.name)
        reasons = [
            Event(np.nan, "undefined_metric", f"no {', '.join(names)}: {why}") for why, names in undefined.items()
        ]
        return sorted(events) + reasons

    @property
    def record(self) -> dict[str, Any]:
        """How the run was made, as plain values: all that was given, estimated or left unused."""
        system, scenario = self._system, self._scenario
        values = dict(zip(system.parameters, self._problem.parameters.tolist(), strict=True))
        timing = self._problem.timing
        own = tuple(f"{name}." for name in scenario.blocks)
        return {
            "slipangle": importlib.metadata.version("slipangle"),
            "model": self.model,
            "solver": self.solver,
            "time_step": timing.time_step,
            "sample_period": timing.time_step * timing.steps_per_sample,
            "vehicle": self.vehicle.to_dict(),
            "estimates": {
                name: {"value": values[name], "unit": self.vehicle.unit_of(name), "rule": estimate.rule}
                for name, estimate in system.estimates.items()
                if name in system.used
            },
            "unused": [n for n in system.given if n not in system.used and not n.startswith((*own, "stable_step"))],
            "road": self.road.to_dict(),
            "blocks": {
                name: {"kind": type(block).__name__, **block.to_dict()} for name, block in scenario.blocks.items()
            },
        }
