import numpy as np
import pytest
from cars import car_from, driven, largest_error, reference, yaw_response

import slipangle as sa


@pytest.mark.parametrize("name", reference()["cases"])
def test_the_seven_dof_follows_an_independent_solution(name):
    case, samples = (reference()["cases"][name][part] for part in ("definition", "samples"))
    time = np.arange(0, case["t_end"] + 1e-6, 0.01)
    steering = np.interp(time, *np.transpose(case["steer_table"]))
    for start, length, amplitude in case.get("steer_half_sines") or ():
        steering += amplitude * np.sin(np.pi * np.clip((time - start) / length, 0, 1))
    level = np.interp(time, *np.transpose(case["torque_table"]))[:, None]
    drive, brake = level * case["drive_torque"], level * case["brake_torque"]
    run = driven(car_from(case["parameters"]), "7dof", time, case["vx0"], steering, drive, brake, sample_period=0.02)
    for signal, limit in {"yaw_rate": 0.003, "ay": 0.003, "vx": 0.003, "Fz": 0.01}.items():
        expected = np.array(samples[signal])
        assert np.abs(run[signal.lower()] - expected).max() <= limit * np.abs(expected).max() + 1e-9, signal


@pytest.mark.parametrize("model", ["2dof", "3dof", "7dof"])
def test_a_small_step_settles_where_theory_says(car, model):
    run = sa.simulate(car, sa.StepSteer(speed="80 km/h", road_wheel=0.002), model=model)
    assert run.metrics["yaw_rate_steady"] == pytest.approx(0.002 * yaw_response(car, 80 / 3.6, 0).real, rel=1e-3)


def test_the_three_dof_follows_the_seven_dof_below_the_limit(car):
    runs = [driven(car, model, [0, 1, 1.2, 4], 20, [0, 0, 0.03, 0.03], brake=100) for model in ("3dof", "7dof")]
    assert largest_error(runs[0]["yaw_rate"], runs[1]["yaw_rate"]) < 0.03
