"""The slower path, for Python controllers and adaptive solvers: one call of `simulate` for each variant."""

import contextlib
import copy
import warnings

from slipangle.core.column import Array
from slipangle.core.errors import DivergedError, EstimateWarning, InputError
from slipangle.engine.solvers import ADAPTIVE
from slipangle.simulation.scenario import Scenario
from slipangle.simulation.simulate import simulate
from slipangle.simulation.sweeps.job import Job
from slipangle.simulation.sweeps.outcome import Outcome
from slipangle.system.block import Block
from slipangle.system.hosted import HostedBlock


def why_no_lanes(scenario: Scenario, solver: str) -> str | None:
    if solver in ADAPTIVE:
        return f"{solver} chooses its own steps"
    hosted = [block.title for block in scenario.blocks.values() if isinstance(block, HostedBlock)]
    return f"{hosted[0]} runs in Python" if hosted else None


def run_alone(job: Job, row: Array, outcome: Outcome, place: int) -> None:
    try:
        variant = job.variant(row)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", EstimateWarning)  # the sweep has warned once
            run = simulate(
                variant.car,
                variant.maneuver,
                model=variant.model.name,
                road=variant.model.road,
                controllers=[_unused(controller) for controller in variant.controllers.values()],
                solver=job.solver,
                time_step=variant.time_step,
                sample_period=job.sample_period,
            )
    except (InputError, DivergedError) as error:
        outcome.mark(place, "invalid" if isinstance(error, InputError) else "diverged", error)
        return
    outcome.add_metrics(place, variant.maneuver.measure(run))
    outcome.add_histories(place, run, job.times)
    outcome.mark_ending(place, run.ending, run.time[-1])


def _unused(controller: Block) -> Block:
    """A copy, so that what a Python object remembers of one variant does not reach the next."""
    if isinstance(controller, HostedBlock):
        with contextlib.suppress(TypeError, copy.Error):  # such as an object that holds an open file
            return copy.deepcopy(controller)
    return controller
