"""Saying what to vary, and what is refused."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import slipangle as sa

STEP = sa.StepSteer(speed=20, road_wheel=0.02, start=0.1, duration=1)


def sweep(car, **options):
    return sa.sweep(car, STEP, model="2dof", **options)


def test_sobol_samples_put_one_point_in_each_slice_of_a_range(car):
    result = sweep(car, samples={"mass": (1400, 2040), "maneuver.speed": ("36 km/h", "72 km/h")}, count=64)
    assert sorted((result.mass.values - 1400) // 10) == list(range(64))
    assert 10 <= result["maneuver.speed"].min() < result["maneuver.speed"].max() <= 20


@pytest.mark.parametrize("sampling", ["sobol", "random"])
def test_samples_follow_their_seed_and_their_distribution(car, sampling):
    options = {"samples": {"mass": stats.norm(1700, 50)}, "count": 500, "sampling": sampling}
    first, again, other = (sweep(car, seed=seed, **options) for seed in (1, 1, 2))
    assert first.identical(again)
    assert not first.mass.equals(other.mass)
    assert (first.mass.mean(), first.mass.std()) == pytest.approx((1700, 50), abs=7)


def test_a_grid_multiplies_the_cases(car):
    loads = pd.DataFrame({"name": ["empty", "laden"], "mass": [1500, 1900], "yaw_inertia": [2800, 3400]})
    result = sweep(car, grid={"maneuver.speed": [10, 20, 30]}, cases=loads)
    assert dict(result.sizes) == {"maneuver.speed": 3, "case": 2}
    run = sa.simulate(car.replace(mass=1900, yaw_inertia=3400), STEP, model="2dof")
    assert result.ay_peak.sel({"case": "laden", "maneuver.speed": 20}) == pytest.approx(run.metrics["ay_peak"])


@pytest.mark.parametrize(
    "text",
    [
        "mass,maneuver.speed\n1500.5,10\n1900,20\n",
        "Load cases\n\nMass [t];maneuver.speed (km/h)\r\n1,5005;36\r\n\r\n1,9;72\r\n",
        "case\tmass\tmaneuver.speed\n\tkg\tkm/h\nempty\t1500.5\t36\nladen\t1900\t72\n",
    ],
)
def test_cases_come_from_a_table_as_people_save_it(car, tmp_path, text):
    (tmp_path / "cases.csv").write_bytes(text.encode())
    result = sweep(car, cases=tmp_path / "cases.csv")
    np.testing.assert_allclose([result.mass, result["maneuver.speed"]], [[1500.5, 1900], [10, 20]])


MANY = np.linspace(1, 2, 1000)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Say what to vary"),
        ({"grid": {"mas": [1500]}}, "mas is not a parameter of Vehicle. Did you mean 'mass'"),
        ({"grid": {"speed": [10]}}, "Did you mean 'maneuver.speed'"),
        ({"grid": {"maneuver.sped": [10]}}, "maneuver.sped is not a parameter of StepSteer. Did you mean 'speed'"),
        ({"grid": {"tire.stiffness": [1e4]}}, "not a parameter of Dugoff"),
        ({"grid": {"abs.target": [0.1]}}, "a controller that the sweep is given"),
        ({"grid": {"time_step": [0.001]}}, "time_step cannot be swept"),
        ({"grid": {"callback.period": [0.01]}, "controllers": [sa.Callback(dict)]}, "period cannot be swept"),
        ({"grid": {"mass": 1500}}, "expected a list of values"),
        ({"grid": {"mass": []}}, "mass has no values"),
        ({"grid": {"mass": ["1500 m"]}}, "cannot be converted to kg"),
        ({"grid": {"mass": [-1, -2]}}, "greater than 0"),
        ({"grid": {"mass": [1500]}, "cases": {"mass": [1600]}}, "mass is varied twice"),
        ({"cases": {"mass": [1500, 1600, 1700], "cg_to_rear": [1, 2]}}, "mass has 3, cg_to_rear has 2"),
        ({"grid": dict.fromkeys(["mass", "cg_to_front", "cg_to_rear"], MANY)}, r"1,000,000,000 runs .* 200.0 GB"),
        (
            {"grid": dict.fromkeys(["cg_to_front", "cg_to_rear"], MANY), "record": list("xy"), "max_bytes": 1e9},
            "1.8 GB",
        ),
        ({"grid": {"mass": [1500]}, "record": ["yawrate"]}, "Did you mean 'yaw_rate'"),
        ({"samples": {"mass": (1500, 1600)}}, "count="),
        ({"samples": {"mass": (1500, 1600)}, "count": 10**12}, "1,000,000,000,000 runs"),
        ({"samples": {"mass": (1600, 1500)}, "count": 4}, r"expected \(low, high\)"),
        ({"grid": {"mass": [1500]}, "threads": 0}, "threads = 0"),
        ({"grid": {"mass": [1500]}, "precision": "float16"}, "Unknown precision"),
        ({"grid": {"mass": [1500]}, "client": "localhost"}, "must be a dask.distributed.Client"),
    ],
)
def test_a_sweep_that_cannot_work_is_refused_with_the_cause(car, options, message):
    with pytest.raises(sa.InputError, match=message):
        sweep(car, **options)


def test_a_path_that_the_model_does_not_read_is_warned_of(car):
    with pytest.warns(sa.SlipangleWarning, match="cg_height has no effect"):
        sweep(car, grid={"cg_height": [0.4, 0.6]})
