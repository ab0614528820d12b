"""What must hold on every model with every tire law."""

import functools

import numpy as np
import pytest
from cars import driven, heavy_car
from hypothesis import given, settings
from hypothesis import strategies as st
from tires_under_test import TIRES

import slipangle as sa

MODELS = ("2dof", "3dof", "7dof", "8dof", "14dof")
everything = pytest.mark.parametrize(("model", "law"), [(model, law) for model in MODELS for law in TIRES])
with_wheels = pytest.mark.parametrize(("model", "law"), [(model, law) for model in MODELS[2:] for law in TIRES])
WEIGHT = heavy_car().mass * 9.81


@functools.cache
def car_with(law):
    return heavy_car().replace(tire=TIRES[law]())


@everything
@settings(max_examples=6)
@given(
    speed=st.floats(3, 40),
    angles=st.lists(st.floats(-0.06, 0.06), min_size=3, max_size=3),
    brakes=st.lists(st.floats(0, 400), min_size=4, max_size=4),
)
def test_a_mirrored_drive_mirrors_and_the_loads_sum_to_the_weight(model, law, speed, angles, brakes):
    time, angles, brakes = [0, 0.5, 1, 2], np.array([0, *angles]) * min(1, (20 / speed) ** 2), np.array(brakes)
    left = driven(car_with(law), model, time, speed, angles, brake=brakes)
    right = driven(car_with(law), model, time, speed, -angles, brake=brakes[[1, 0, 3, 2]])
    assert all(np.isfinite(left[name]).all() for name in left)
    assert right["yaw_rate"] == pytest.approx(-left["yaw_rate"], abs=1e-7)
    assert right["fz"][:, [1, 0, 3, 2]] == pytest.approx(left["fz"], abs=0.01)
    total = left["fz"].sum(axis=1)
    assert (total.mean() if model == "14dof" else total) == pytest.approx(
        WEIGHT, rel=0.01 if model == "14dof" else 1e-9
    )


@with_wheels
@settings(max_examples=5)
@given(speed=st.floats(-10, 30), angle=st.floats(-0.3, 0.3), brake=st.floats(0, 2000))
def test_without_drive_no_energy_comes_from_nowhere(model, law, speed, angle, brake):
    car = car_with(law)
    angle *= min(1, 50 / (speed**2 + 1)) if law == "linear" else 1
    run = driven(car, model, [0, 0.3, 3], speed, [0, angle, angle], brake=brake)
    spinning = sum(wheel.inertia * run["wheel_speed"][:, i] ** 2 for i, wheel in enumerate(car.completed().wheels))
    energy = (car.mass * run["speed"] ** 2 + car.yaw_inertia * run["yaw_rate"] ** 2 + spinning) / 2
    assert energy.max() <= energy[0] * (1 + 1e-4) + 1


@everything
def test_a_left_turn_has_the_iso_signs(model, law):
    run = driven(car_with(law), model, [0, 0.1, 3], 80 / 3.6, [0, 0.01, 0.01])
    assert min(run[name][-1] for name in ("yaw_rate", "ay", "y")) > 0
    assert (run["fy"][-1, 2:].sum() > 0) and (run["slip_angle"][-1] < 0).all()
    if model in MODELS[2:]:
        assert (run["fz"][-1, 1::2] > run["fz"][0, 1::2]).all()
    if model in MODELS[:3] and law in ("linear", "dugoff"):
        assert [run["yaw_rate"][-1], run["ay"][-1]] == pytest.approx([0.0339, 0.754], rel=0.004)


@pytest.mark.parametrize(("model", "law"), [("14dof", "dugoff"), ("14dof", "table"), *(("7dof", law) for law in TIRES)])
@pytest.mark.parametrize("speed", [0, 20])
def test_derivatives_are_finite_at_zero_slip_and_at_rest(model, law, speed):
    dynamics = sa.Dynamics(car_with(law), model=model, speed=speed)
    slopes = dynamics.casadi.factory("slopes", ["x", "u"], ["jac:rates:x", "jac:rates:u"])
    assert all(np.isfinite(part.full()).all() for part in slopes(dynamics.initial_state, dynamics.idle_input))


@with_wheels
def test_a_braked_car_stops_stays_and_turns_no_wheel_backward(model, law):
    run = driven(car_with(law), model, [0, 10], 10, brake=1500)
    assert np.ptp(run["x"][run.time > 6]) < 1e-3
    assert run["wheel_speed"].min() > -0.01


@with_wheels
def test_a_reversing_car_yaws_the_other_way(model, law):
    run = driven(car_with(law), model, [0, 2], -3, 0.1)
    assert run["yaw_rate"][-1] * -3 / run["vx"][-1] == pytest.approx(-0.103, rel=0.06)


@with_wheels
def test_braking_the_left_wheels_turns_the_car_left(model, law):
    run = driven(car_with(law), model, [0, 1], 80 / 3.6, brake=np.array([300, 0, 300, 0]))
    car, speed = car_with(law), run["vx"][-1]
    front, rear = (
        2 * float(axle.tire.stiffnesses(load)[1]) for axle, load in zip(car.axles, car.static_loads, strict=True)
    )
    resistance = front * rear * 2.91**2 / speed + car.mass * speed * (1.895 * rear - 1.015 * front)
    expected = 300 / 0.313 * 1.55 * (front + rear) / resistance  # 0.049 rad/s with the car's own tires
    assert run["yaw_rate"][-1] == pytest.approx(expected, rel=0.05 if law in ("linear", "dugoff") else 0.25)


@pytest.mark.parametrize(
    ("model", "law"), [("8dof", "dugoff"), ("14dof", "full_magic_formula"), *(("7dof", x) for x in TIRES)]
)
def test_a_braked_car_stands_on_a_slope(model, law):
    run = driven(car_with(law), model, [0, 30], 0, brake=500, road=sa.Road(slope=0.1))
    assert np.ptp(run["x"][run.time > 1]) < 1e-3
