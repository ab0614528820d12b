import numpy as np
import pytest

import slipangle as sa
from slipangle.units import deg, g

STEP = sa.StepSteer(speed=20, road_wheel=0.03)


def test_threshold_abs_steps_by_its_increments_and_explains_a_tire_without_a_peak(car):
    run = sa.simulate(car, sa.Braking(speed=25, brake_torque=3000), controllers=[sa.ABS(mode="threshold")])
    steps = set(np.diff(run["brake_torque_fl"][20:200]).round())
    assert {300, -500} <= steps
    assert any("no friction peak" in event.message for event in run.events)


def test_abs_before_esc_is_refused(car):
    with pytest.raises(sa.InputError, match=r"\[ESC, ABS\]"):
        sa.simulate(car, STEP, controllers=[sa.ABS(), sa.ESC()])


def test_rollover_mitigation_keeps_the_suv_down():
    assert sa.fishhook_series(sa.load_vehicle("suv"), controllers=[sa.ESC(prevent_rollover=True)]).passed


def test_actuators_follow_their_lags_and_limits(car):
    inputs = sa.Replay({"time": [0, 1], "brake_torque": 1000, "drive_torque": 900}, speed=20)
    chain = [sa.BrakeActuator(lag=0.1, rise_rate=1e6), sa.Motor(max_power="20 kW")]
    run = sa.simulate(car, inputs, controllers=chain)
    assert run["brake_torque_fl"] == pytest.approx(1000 * (1 - np.exp(-run.time / 0.1)), abs=0.1)
    assert run["drive_torque_fl"][-1] * run["wheel_speed_fl"][-1] == pytest.approx(20e3, rel=0.01)
    run = sa.simulate(car, STEP, controllers=[sa.SteeringActuator(fastest_rate=0.02, lag=0.001)])
    assert run["road_wheel"][200] == pytest.approx(0.02, rel=0.01)


def test_a_sensor_has_its_delay_bias_resolution_and_failure(car):
    sensors = sa.Sensors(yaw_rate={"delay": "30 ms", "bias": "1 deg/s"}, ay={"resolution": 0.5, "fails_at": 1.195})
    run = sa.simulate(car, STEP, controllers=[sensors])
    assert run["sensed_yaw_rate"][4:] == pytest.approx(run["yaw_rate"][:-4] + deg)  # one more, as a sample is held
    assert np.array_equal(run["sensed_ay"] % 0.5, np.zeros(501))
    assert np.ptp(run["sensed_ay"][120:]) == 0 < np.ptp(run["sensed_ay"])
    assert np.array_equal(run["yaw_rate"], sa.simulate(car, STEP)["yaw_rate"])


def test_noise_is_white_normal_and_seeded(car):
    def noise(seed):
        sensors = sa.Sensors(yaw_rate={"noise": 2.0}, seed=seed)
        return sa.simulate(car, STEP.replace(road_wheel=0, duration=200), controllers=[sensors])["sensed_yaw_rate"][1:]

    first = noise(1)
    assert [first.mean(), first.std(), np.mean(np.abs(first) > 3.92)] == pytest.approx([0, 2, 0.05], abs=0.04)
    assert abs(np.corrcoef(first[1:], first[:-1])[0, 1]) < 0.03 > abs(np.corrcoef(first, noise(2))[0, 1])
    assert np.array_equal(first, noise(1))


@pytest.mark.parametrize(("driver", "within"), [("preview", 0.3), ("pid", 0.5), ("lqr", 0.3), ("mpc", 0.2)])
def test_each_driver_holds_a_fourteen_dof_car_to_a_lane_change_at_0_6_g(driver, within):
    path = sa.Path.lane_change(3.5, 45)
    speed = np.sqrt(0.6 * g / np.abs(path.curvature.values).max())
    run = sa.simulate(sa.load_vehicle("sedan"), sa.FollowPath(path=path, speed=speed, driver=driver), model="14dof")
    assert abs(run.metrics["path_error_peak"]) < within
    assert run["y"][-1] == pytest.approx(3.5, abs=0.05)
    assert run.record["blocks"]["driver"]["kind"].lower() == f"{driver}driver"


def test_a_driver_follows_a_speed_profile_round_a_circle(car):
    path = sa.Path.circle(50).paced(top_speed=30, ay=4)
    run = sa.simulate(car, sa.FollowPath(path=path))
    assert run.metrics["travel_time"] == pytest.approx(2 * np.pi * 50 / np.sqrt(200), rel=0.01)
