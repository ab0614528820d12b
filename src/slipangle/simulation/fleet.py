"""Many copies of one car that step together in vector lanes, and restart one by one."""

from collections.abc import Mapping

import numpy as np

from slipangle.core.column import Array
from slipangle.core.errors import InputError, unknown
from slipangle.engine.fixed_step import Integration
from slipangle.engine.machine_code import native_lanes
from slipangle.simulation.reading import Places, Reading
from slipangle.simulation.scenario import Scenario
from slipangle.simulation.simulator import FOREVER
from slipangle.system.hosted import HostedBlock


class Fleet:
    """`scenario` has a `Commanded` maneuver. Each array has the car as its last axis."""

    def __init__(self, scenario: Scenario, cars: int, period: float) -> None:
        if any(isinstance(block, HostedBlock) for block in scenario.blocks.values()):
            raise InputError("An environment takes compiled controllers only. Write the callback as an sa.Block.")
        self._compiled, (self._given, _) = scenario.compiled(), scenario.numbers()
        self._problem = scenario.problem(scenario.timing(period)._replace(steps=FOREVER))
        self._lanes = native_lanes("float64") if cars > 1 else 1
        stepper = self._compiled.stepper("heun", lanes=self._lanes)
        self._runs = [Integration(stepper, self._problem, keep=False) for _ in range(0, cars, self._lanes)]
        self._signals, self.commands = (
            Places(self._compiled.system.signals),
            Places(scenario.maneuver.external_inputs()),
        )
        self._states = np.repeat(self._problem.states[:, None], len(self._runs) * self._lanes, axis=1)
        self._inputs = np.repeat(self._problem.inputs.values[0][:, None], self._states.shape[1], axis=1)
        self.ended, self.time, self._period = np.zeros(cars, bool), np.zeros(cars), period

    def restart(self, cars: Array, start: Mapping[str, Array]) -> None:
        """`start` gives these cars their `speed`, and any states by name."""
        system, idle = self._compiled.system, self._problem.inputs.values[0]
        given = np.repeat(self._given[:, None], len(cars), axis=1)
        given[system.given.index("maneuver.speed")] = start["speed"]
        self._states[:, cars] = self._compiled.setup(given, idle, self._problem.data).states
        self._inputs[:, cars], self.ended[cars], self.time[cars] = idle[:, None], False, 0.0
        if "target_speed" in self.commands:
            self._inputs[self.commands["target_speed"], cars] = start["speed"]
        for name in start.keys() - {"speed"}:
            if name not in system.states:
                raise unknown("state", name, ["speed", *system.states])
            self._states[system.states.index(name), cars] = start[name]

    def step(self, commands: Mapping[str, Array]) -> None:
        cars = len(self.time)
        for name, values in commands.items():
            self._inputs[self.commands[name], :cars] = values
        ended = []
        for number, run in enumerate(self._runs):
            lanes = slice(number * self._lanes, (number + 1) * self._lanes)
            run.states[:], run.input_values[0], run.status[:] = self._states[:, lanes], self._inputs[:, lanes], 0
            run.advance(run.place.step + self._problem.timing.steps_per_sample)
            self._states[:, lanes] = run.states
            ended.append(run.status != 0)
        self.ended, self.time = np.concatenate(ended)[:cars], self.time + self._period

    def signals(self) -> Reading:
        cars, problem = len(self.time), self._problem
        points = np.vstack([self.time, self._states[:, :cars], self._inputs[:, :cars]])
        return Reading(self._signals, self._compiled.function("signals")(problem.parameters, points, problem.data))
