"""SciPy's variable-step solvers on the compiled rates and their exact Jacobian."""

import itertools
import math
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from slipangle.core.column import Array
from slipangle.engine.compiled import CompiledSystem
from slipangle.engine.problem import Problem
from slipangle.engine.solvers import ADAPTIVE
from slipangle.engine.time_loop import DIVERGED, LARGEST_STATE

LONGEST_STEP = 0.05  # s; keeps a solver from striding over a road feature on a quiet stretch


class Solution(NamedTuple):
    states: Array
    """[sample, state], up to the last good sample."""
    status: int
    steps: Array
    """[step, (time at its end, size)]"""


def solve(
    compiled: CompiledSystem,
    problem: Problem,
    solver: str,
    tolerance: float,
    max_step: float,
    corners: Iterable[float],
    before_update: Callable[[int, Array], None] | None = None,
) -> Solution:
    """Integrate from one input corner or controller sample to the next, so that none is stepped over.

    At each controller sample `before_update` gets the step, and the states and memory to change in place.
    """
    import scipy.integrate

    timing, count = problem.timing, len(compiled.system.states)
    times = timing.sample_times()
    samples = np.empty((len(times), len(problem.states)))
    samples[0] = state = problem.states.copy()
    taken: list[tuple[float, float]] = []
    memory = state[count:]

    def bound(name: str) -> Callable[..., Array]:
        point, result, evaluate = compiled.function(name).bind(problem.parameters, problem.data)

        def call(time: float, states: Array, due: Any = ()) -> Array:
            inputs = problem.inputs.at(np.array([time]))[:, 0] if compiled.system.inputs else ()
            point[:, 0] = np.concatenate([[time], states, memory, inputs, due])
            evaluate()
            return result[:, 0].copy()

        return call

    rates, update, status = bound("rates"), bound("update"), bound("status")
    options: dict[str, Any] = {"rtol": tolerance, "atol": tolerance * 1e-2, "max_step": max_step}
    if solver != "rk45":
        jacobian = bound("jacobian")
        options["jac"] = lambda time, states: jacobian(time, states).reshape(count, count).T

    def result(rows: int, ending: float) -> Solution:
        return Solution(samples[:rows], int(ending), np.array(taken).reshape(-1, 2))

    def in_steps(time: float) -> float:
        return round(time / timing.time_step, 6)

    updates = range(0, timing.steps, math.gcd(*timing.periods)) if timing.periods else ()
    stops = {0, timing.steps, *updates, *map(in_steps, [*corners, *_corners(problem)])}
    row = 1
    for first, last in itertools.pairwise(sorted(step for step in stops if 0 <= step <= timing.steps)):
        begin, end = first / (1 / timing.time_step), last / (1 / timing.time_step)
        if any(due := [first % period == 0 for period in timing.periods]):
            if before_update:
                before_update(int(first), state)
            memory[:] = update(begin + timing.time_step / 2, state[:count], due)
        # An input may jump at a corner, so both ends read it from just inside the stretch.
        low, high = begin + 1e-9 * timing.time_step, end - 1e-9 * timing.time_step
        stretch = getattr(scipy.integrate, ADAPTIVE[solver])(
            lambda time, states, low=low, high=high: rates(min(max(time, low), high), states),
            begin, state[:count].copy(), end, **options,
        )  # fmt: skip
        while stretch.status == "running":
            stretch.step()
            if stretch.status == "failed" or not np.abs(stretch.y).sum() + np.abs(memory).sum() < LARGEST_STATE:
                return result(row, DIVERGED)
            taken.append((stretch.t, stretch.step_size))
            while row < len(times) and times[row] <= stretch.t:
                samples[row] = np.concatenate([stretch.dense_output()(times[row]), memory])
                row += 1
                if ending := status(times[row - 1], samples[row - 1, :count])[0]:
                    return result(row, ending)
        state[:count] = stretch.y
    return result(row, 0)


def _corners(problem: Problem) -> Array:
    """The rows of the input table at which some input changes its slope."""
    times, values = problem.inputs
    slopes = np.pad(np.diff(values, axis=0) / np.diff(times)[:, None], ((1, 1), (0, 0)))
    return times[~np.isclose(slopes[1:], slopes[:-1], rtol=1e-9, atol=0).all(axis=1)]
