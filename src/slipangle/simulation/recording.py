"""A run's signals, computed from its stored states when they are first asked for."""

from collections.abc import Iterator, Mapping

import numpy as np

from slipangle.core.column import Array
from slipangle.engine.compiled import CompiledSystem
from slipangle.engine.problem import Problem

_AT_ONCE = 4_000_000  # values; up to here all signals are computed together, and beyond it only those wanted
_SLICE = 50_000  # samples


class Recording(Mapping[str, Array]):
    """Read-only arrays by signal name. `states` is [sample, state]."""

    def __init__(self, compiled: CompiledSystem, problem: Problem, states: Array) -> None:
        self._compiled, self._problem, self._states = compiled, problem, states
        self._rows = compiled.once("signal rows", lambda: {name: i for i, name in enumerate(compiled.system.signals)})
        self._known: dict[str, Array] = {}

    def compute(self, names: list[str]) -> None:
        """Compute these signals in one pass, which is quicker for a long run than asking one by one."""
        names = [name for name in names if name not in self._known]
        if not names:
            return
        if len(self._rows) * len(self._states) <= _AT_ONCE:
            names = list(self._rows)
        problem, function = self._problem, self._compiled.function("signals")
        times = problem.timing.sample_times()[: len(self._states)]
        keep = None if len(names) == len(self._rows) and names == list(self._rows) else [self._rows[n] for n in names]
        values = np.empty((len(names), len(times)))
        for first in range(0, len(times), _SLICE):
            part = slice(first, first + _SLICE)
            points = np.concatenate([times[None, part], self._states[part].T, problem.inputs.at(times[part])])
            values[:, part] = function(problem.parameters, points, problem.data, keep)
        values.flags.writeable = False
        self._known.update(zip(names, values, strict=True))

    def __getitem__(self, name: str) -> Array:
        if name not in self._known:
            self.compute([name, "time"])
        return self._known[name]

    def __contains__(self, name: object) -> bool:
        return name in self._rows

    def __iter__(self) -> Iterator[str]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)
