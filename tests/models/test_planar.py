import numpy as np
import pytest
from cars import driven

import slipangle as sa
from slipangle.core import tree


def test_a_locked_stop_takes_what_friction_says(car):
    run = sa.simulate(car, sa.Braking(speed="100 km/h", brake_torque=10_000))
    assert run.metrics["stopping_distance"] == pytest.approx((100 / 3.6) ** 2 / (2 * 0.8 * 9.81), rel=0.005)
    assert "wheel_lock" in [event.kind for event in run.events]


def test_a_launch_accelerates_the_car_and_its_wheels(car):
    run = driven(car, "7dof", [0, 4], 0, drive=200)
    assert run["vx"][-1] == pytest.approx(4 * 800 / 0.313 / (1704.7 + 4 * 1.5 / 0.313**2), rel=0.003)


def test_power_limits_the_speed_where_drag_takes_it_all(car):
    car = car.replace(
        {"aero": {"drag_coefficient": 1.0, "frontal_area": 2, "air_density": 1.2}, "driveline.max_power": 30e3}
    )
    run = sa.simulate(car, sa.Replay({"time": [0, 200], "total_drive_torque": 3000}, speed=20))
    assert run["vx"][-1] == pytest.approx((30e3 / 1.2) ** (1 / 3), rel=0.005)


def test_rolling_resistance_stops_a_car_and_never_pushes_it(car):
    run = driven(car.replace(rolling_resistance=0.015), "7dof", [0, 15], 1)
    assert run["x"][-1] == pytest.approx((1 + 4 * 1.5 / 0.313**2 / 1704.7) / (2 * 0.015 * 9.81), rel=0.01)
    assert run["wheel_speed"].min() > -1e-6


def test_a_tall_car_lifts_a_wheel_which_then_has_no_force(car):
    tall = car.replace({"cg_height": 0.8, "tire.friction": 1.1, "tire.cornering_stiffness": 80e3})
    run = driven(tall, "7dof", [0, 0.3, 0.8, 1.3, 4], 80 / 3.6, [0, 0.25, 0.25, -0.25, -0.25])
    lifted = run["fz"] <= 0
    assert lifted.any()
    assert not run["fy"][lifted].any()
    assert next(event for event in run.events if event.kind == "wheel_lift").time > 0


def test_full_ackermann_steers_both_wheels_about_one_point(car):
    left, right = driven(car.replace({"steering.ackermann": 1}), "7dof", [0, 1], 2, 0.4)["wheel_angle"][-1, :2]
    assert 1 / np.tan(right) - 1 / np.tan(left) == pytest.approx(1.55 / 2.91)


def test_a_car_braked_on_split_friction_turns_to_the_grip(car):
    road = sa.Road(friction_left=0.8, friction_right=0.2)
    assert sa.simulate(car, sa.Braking(speed=20, brake_torque=600, duration=1), road=road)["yaw_rate"][-1] > 0.02


def test_a_patch_limits_braking_only_where_it_lies(car):
    road = sa.Road(patches=[sa.Patch(friction=0.1, x=(10, 25))])
    run = sa.simulate(car, sa.Braking(speed=25, brake_torque=10_000), road=road)
    assert np.interp([5, 18, 35], run["x"], run["ax"]) == pytest.approx([-7.85, -0.98, -7.85], rel=0.02)


@pytest.mark.parametrize("model", ["2dof", "7dof", "14dof"])
def test_each_value_of_a_car_changes_a_run_or_is_listed_as_unused(model):
    car = sa.load_vehicle("sedan")
    columns = {"hand_wheel": [0, 0, 5, -5, -5], "total_drive_torque": [5000, 5000, 0, 0, 0]}
    columns |= {"total_brake_torque": [0, 0, 0, 0, 4000], "height_offset_fl": [0, 0, 0.4, -0.3, 0]}
    kept = {"2dof": 1, "7dof": 3, "14dof": 4}[model]
    inputs = sa.Replay({"time": [0, 1.5, 1.6, 1.7, 3], **dict(list(columns.items())[:kept])}, speed=11)
    plain = sa.simulate(car, inputs, model=model)
    idle = []
    for path, value in tree.leaves(car).items():
        run = sa.simulate(car.replace({path: 1.1 * value or 0.01}), inputs, model=model)
        if all(np.array_equal(run[name], plain[name]) for name in plain):
            idle.append(path)
    only_when_let_go = {"steering.system.lock"}
    assert set(idle) - only_when_let_go == set(plain.record["unused"]) - only_when_let_go
