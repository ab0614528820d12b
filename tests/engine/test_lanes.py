"""The time loop: a vector of runs against the same runs one by one."""

import numpy as np
import pytest

import slipangle as sa
from slipangle.engine.fixed_step import Integration
from slipangle.engine.problem import Inputs
from slipangle.engine.time_loop import DIVERGED
from slipangle.simulation.scenario import Scenario

STEP = sa.StepSteer(speed=20, road_wheel=0.03, start=0.1, duration=1.003)


def problems(scenarios):
    """Each scenario's problem, and all of them as one."""
    each = [scenario.problem(scenario.timing()) for scenario in scenarios]
    parameters, states, values = (
        np.stack(parts, axis=-1)
        for parts in zip(*((x.parameters, x.states, x.inputs.values) for x in each), strict=True)
    )
    return each, each[0]._replace(parameters=parameters, states=states, inputs=Inputs(each[0].inputs.times, values))


def integrated(scenario, problem, solver="heun", lanes=1, precision="float64"):
    integration = Integration(scenario.compiled().stepper(solver, None, lanes, precision), problem)
    integration.advance()
    return integration


@pytest.mark.parametrize(
    ("solver", "lanes", "precision", "tolerance"),
    [("heun", 8, "float64", 1e-10), ("rk4", 2, "float64", 1e-10), ("euler", 16, "float32", 1e-3)],
)
def test_each_lane_gives_its_own_run(car, solver, lanes, precision, tolerance):
    scenarios = [Scenario(car.replace(mass=1500 + 20 * i), STEP.replace(speed=3 + 2 * i)) for i in range(lanes)]
    each, together = problems(scenarios)
    batch = integrated(scenarios[0], together, solver, lanes, precision)
    system = scenarios[0].compiled().system
    physical = [row for row, name in enumerate(system.states) if name not in system.auxiliary]
    for lane, problem in enumerate(each):
        alone = integrated(scenarios[0], problem, solver).samples[:, physical, 0]
        assert (np.abs(batch.samples[:, physical, lane] - alone) <= tolerance * np.abs(alone).max(axis=0)).all()


def test_lanes_read_their_own_input_tables(car):
    replays = [sa.Replay({"time": [0, 0.3, 1], "road_wheel": [0, size, -size]}, speed=20) for size in (0.01, 0.04)]
    scenarios = [Scenario(car, replay) for replay in replays]
    each, together = problems(scenarios)
    alone = np.concatenate([integrated(scenarios[0], problem).samples for problem in each], axis=-1)
    np.testing.assert_allclose(integrated(scenarios[0], together, lanes=2).samples, alone, atol=1e-8)


def test_a_lane_that_diverges_is_marked_and_leaves_its_neighbors_alone(car):
    scenario = Scenario(car, STEP)
    _, together = problems([scenario] * 8)
    sound = integrated(scenario, together, lanes=8)
    together.states[3, 5] = np.nan
    broken = integrated(scenario, together, lanes=8)
    assert list(broken.status) == [DIVERGED if lane == 5 else 0 for lane in range(8)]
    assert np.isnan(broken.samples[..., 5]).all()
    np.testing.assert_array_equal(np.delete(broken.samples, 5, -1), np.delete(sound.samples, 5, -1))


def test_a_run_in_pieces_is_the_run_in_one(car):
    scenario = Scenario(car, STEP)
    problem = scenario.problem(scenario.timing())
    pieces = Integration(scenario.compiled().stepper("heun"), problem)
    for step in (0, 1, 10, 333, 1000, None):
        pieces.advance(step)
    np.testing.assert_array_equal(pieces.samples, integrated(scenario, problem).samples)
