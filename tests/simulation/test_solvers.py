import numpy as np
import pytest
from cars import largest_error, single_track
from scipy.integrate import solve_ivp
from scipy.linalg import expm

import slipangle as sa

SOLVERS = ("heun", "rk4", "euler", "rk45", "lsoda", "radau")


@pytest.mark.parametrize(("solver", "factor"), [("euler", 2), ("heun", 4), ("rk4", 16)])
def test_halving_the_step_divides_the_error_as_the_order_says(car, solver, factor):
    matrix, column = single_track(car, 20)
    joint = np.zeros((4, 4))
    joint[:2, :2], joint[:2, 2], joint[2, 3], joint[3, 2] = matrix, 0.02 * column, 2 * np.pi, -2 * np.pi
    exact = [(expm(joint * t) @ [0, 0, 0, 1])[1] for t in np.arange(101) * 0.02]
    sine = sa.SineSteer(speed=20, road_wheel=0.02, frequency=1, cycles=3, start=0)
    runs = (
        sa.simulate(car, sine, model="2dof", solver=solver, time_step=h, sample_period=0.02)
        for h in (0.02, 0.01, 0.005)
    )
    errors = np.array([largest_error(run["yaw_rate"][:101], exact) for run in runs])
    assert errors[:-1] / errors[1:] == pytest.approx(factor, rel=0.15)


@pytest.mark.parametrize("solver", SOLVERS)
def test_no_solver_steps_over_a_short_input(car, solver):
    pulse = sa.Replay({"time": [0, 3, 3.001, 3.2, 3.201, 10], "road_wheel": [0, 0, 0.02, 0.02, 0, 0]}, speed=80 / 3.6)
    run = sa.simulate(car, pulse, solver=solver)
    assert run["yaw"][-1] == pytest.approx(0.0136, rel=0.02)
    assert (run.steps is not None and len(run.steps) > 10) == (solver in SOLVERS[3:])


def test_scipy_solves_the_plain_function_to_the_same_run(car):
    dynamics = sa.Dynamics(car, speed=20)
    f = dynamics.function(road_wheel=lambda t: 0.02 * min(t, 1))
    end = solve_ivp(f, (0, 2), dynamics.initial_state, "LSODA", rtol=1e-8, atol=1e-9).y[:, -1]
    run = sa.simulate(car, sa.Replay({"time": [0, 1, 2], "road_wheel": [0, 0.02, 0.02]}, speed=20))
    assert dynamics.observe(2, end, road_wheel=0.02)["ay"] == pytest.approx(run["ay"][-1], rel=1e-5)


def test_a_step_that_is_too_long_fails_the_check_or_diverges_with_time_and_signal(car):
    step = sa.StepSteer(speed=20, road_wheel=0.03)
    assert sa.check_time_step(car, step).passed
    assert not sa.check_time_step(car, step, time_step=0.04, solver="euler").passed
    with pytest.raises(sa.DivergedError, match=r"\d s"):
        sa.simulate(car, step.replace(speed=1.5, duration=60), model="2dof", time_step=0.1)


def test_an_adaptive_solver_keeps_to_its_longest_step(car):
    run = sa.simulate(car, sa.StepSteer(speed=20, road_wheel=0.01), model="2dof", solver="rk45", max_step="5 ms")
    assert run.steps[:, 1].max() == pytest.approx(0.005)
