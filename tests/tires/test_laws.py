import math as plain_math

import numpy as np
import pytest
from tires_under_test import TIRES

import slipangle as sa
from slipangle.units import deg

RATIOS, ANGLES = np.linspace(-1, 1, 101)[:, None], np.linspace(-20, 20, 41) * deg
every_law = pytest.mark.parametrize("law", TIRES)
limited_laws = pytest.mark.parametrize("law", [name for name in TIRES if name != "linear"])


@every_law
def test_forces_oppose_the_sliding_forward_and_in_reverse(law):
    for speed in (15, -15):
        forces = TIRES[law]().forces(4000, [[-0.9], [-0.05], [0.05], [0.9]], [-1.2, -0.05, 0.05, 1.2], speed=speed)
        assert (np.sign(forces.fx) == [[-1], [-1], [1], [1]]).all()
        assert (np.sign(forces.fy) == [1, 1, -1, -1]).all()


@every_law
def test_a_tire_in_the_air_has_no_force(law):
    assert not np.any(TIRES[law]().forces([0, -100], 0.2, 0.1, 0.05))


@every_law
def test_a_parked_tire_has_no_force_whatever_its_camber(law):
    forces = TIRES[law]().forces(4000, inclination=0.05, speed=0)
    assert (forces.fx, forces.fy, forces.mz) == pytest.approx((0, 0, 0), abs=1e-6)


@every_law
def test_forces_are_finite_when_locked_sideways_overloaded_or_without_grip(law):
    grid = np.meshgrid([1e-9, 4e3, 5e4], [-1, 0, 1e4], [-np.pi / 2, 0, np.pi / 2], [0, 0.5], [-50, 0, 50], [0, 1])
    assert np.isfinite(TIRES[law]().forces(*grid)).all()


@every_law
def test_the_slopes_at_zero_slip_are_the_given_stiffnesses_on_any_road(law, car):
    tire, small = TIRES[law](), np.array([-1e-4, 1e-4])
    for scale in (1.0, 0.5):
        along = tire.forces(tire.reference_load(), slip_ratio=small, friction_scale=scale).fx
        across = tire.forces(tire.reference_load(), slip_angle=small, friction_scale=scale).fy
        assert np.diff(along) / 2e-4 == pytest.approx(car.front.tire.slip_stiffness, rel=0.01)
        assert -np.diff(across) / 2e-4 == pytest.approx(car.front.tire.cornering_stiffness, rel=0.01)


@limited_laws
def test_the_lateral_peak_is_the_friction_times_the_roads_factor(law):
    tire = TIRES[law]()
    side = -tire.forces(tire.reference_load(), slip_angle=np.linspace(0, 1.5, 1500), friction_scale=0.5).fy
    assert side.max() / tire.reference_load() == pytest.approx(0.4, rel=0.01)


@pytest.mark.parametrize("law", ["dugoff", "brush", "magic_formula", "table"])
def test_combined_force_stays_inside_the_friction_circle(law):
    forces = TIRES[law]().forces(4000, RATIOS, ANGLES)
    assert 3000 < np.hypot(forces.fx, forces.fy).max() <= 3200.001


def test_the_simple_magic_formula_is_the_textbook_curve_in_pure_slip():
    def textbook(x, b, c, d, e):
        return 3000 * d * np.sin(c * np.arctan(b * x - e * (b * x - np.arctan(b * x))))

    lateral, longitudinal = (9, 1.4, 0.9, -1.2), (10, 1.9, 1.0, 0.97)
    tire = sa.MagicFormula(lateral=lateral, longitudinal=longitudinal)
    assert tire.forces(3000, slip_angle=ANGLES).fy == pytest.approx(-textbook(ANGLES, *lateral), abs=1e-3)
    assert tire.forces(3000, slip_ratio=RATIOS).fx == pytest.approx(textbook(RATIOS, *longitudinal), abs=1e-3)
    assert tire.properties(3000).lateral == pytest.approx(lateral, rel=1e-3)
    assert tire.properties(3000).longitudinal == pytest.approx(longitudinal, rel=1e-2)


def test_a_dugoff_car_converts_in_one_call(car):
    tire = car.replace({"tire.law": "magic_formula"}).rear.tire
    assert isinstance(tire, sa.MagicFormula)
    assert (tire.cornering_stiffness, tire.friction) == (car.rear.tire.cornering_stiffness, car.rear.tire.friction)


def test_the_brush_tire_is_fialas_in_pure_cornering():
    tire, slip = sa.Brush(cornering_stiffness=60e3, friction=0.9, contact_length=0.18), np.linspace(0, 0.18, 30)
    forces, share = tire.forces(4000, slip_angle=np.arctan(slip)), 60e3 * slip / (3 * 3600)
    assert -forces.fy == pytest.approx(3600 * (1 - (1 - share) ** 3), abs=1e-3)
    assert forces.mz == pytest.approx(3600 * 0.09 * share * (1 - share) ** 3, abs=1e-3)
    found = tire.properties(4000)
    assert (found.pneumatic_trail, found.lateral_friction) == pytest.approx((0.03, 0.9), rel=1e-3)
    assert found.peak_slip_angle == pytest.approx(np.arctan(0.18), abs=1e-3)


@pytest.fixture
def table():
    curve = {"slip": [0.1, 0.2], "load": [2000, 4000], "values": [[1000, 1800], [1600, 3000]]}
    return sa.TableTire(fx=curve, fy=curve, camber_stiffness=1800)


def test_a_table_is_bilinear_holds_past_its_last_slip_and_extends_past_its_last_load(table):
    side = -table.forces([3000, 1000, 4000, 6000], slip_angle=[0.15, 0.05, 0.6, 0.2]).fy
    assert side == pytest.approx([1850, 250, 3000, 4400])
    assert [table.out_of_range(sa.Contact(*x)) > 0 for x in ((3e3, 0.1), (3e3, 0.3), (5e3, 0.1))] == [0, 1, 1]


def test_less_friction_scales_a_tables_force_and_slip_alike(table):
    assert table.forces(4000, slip_angle=0.075, friction_scale=0.5).fy == pytest.approx(-2400 / 2)


def test_camber_shifts_a_tables_slip(table):
    assert table.forces(4000, inclination=0.05).fy == pytest.approx(-90, rel=1e-4)


def test_a_linear_tire_has_no_peak():
    found = TIRES["linear"]().properties()
    assert np.isnan([found.lateral_friction, found.peak_slip_angle, *found.lateral]).all()


def test_a_missing_input_gives_a_missing_force():
    assert np.isnan(TIRES["dugoff"]().forces([np.nan, 4000], 0.1).fx).tolist() == [True, False]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"slip_angle": 8}, "degrees"),
        ({"slip_angle": [0.1, 0.2], "slip_ratio": [0, 0.1, 0.2]}, "broadcast"),
        ({"pressure": 2e5}, "does not depend on pressure"),
        ({"pressure": 2.2}, "bar"),
    ],
)
def test_forces_explains_bad_arguments(given, message):
    with pytest.raises(sa.InputError, match=message):
        TIRES["dugoff"]().forces(4000, **given)


class Wearing(sa.Tire):
    """Its state is the energy that sliding has taken."""

    friction: float = 0.9

    def initial_state(self):
        return {"energy": 0.0}

    def steady_forces(self, contact):
        slip = sa.math.hypot(contact.slip_ratio, contact.lateral_slip)
        force = self.friction * contact.fz * sa.math.tanh(15 * slip)
        return sa.TireForces(force * contact.slip_ratio / slip, -force * contact.lateral_slip / slip)

    def state_rates(self, contact, forces):
        return {"energy": sa.math.hypot(forces.fx, forces.fy) * contact.sliding_speed}


def test_the_states_of_an_own_law_account_for_the_energy_that_a_coasting_car_loses(car):
    run = sa.simulate(car.replace(tire=Wearing()), sa.StepSteer(speed=25, road_wheel=0.04, duration=4, coast=True))
    spin = car.front.wheel_inertia * (run["wheel_speed"] ** 2).sum(axis=-1)
    energy = (car.mass * run["speed"] ** 2 + car.yaw_inertia * run["yaw_rate"] ** 2 + spin) / 2
    assert run["tire_energy"][-1].sum() == pytest.approx(energy[0] - energy[-1], rel=1e-3)


def test_an_own_law_can_be_fitted():
    assert sa.fit_tire(Wearing(), Wearing(friction=0.6)).tire.friction == pytest.approx(0.6, rel=1e-4)


def test_plain_python_in_an_own_law_is_explained():
    class Branching(sa.Tire):
        def steady_forces(self, contact):
            return sa.TireForces(0.0, -min(contact.lateral_slip, 0.1))

    class Plain(sa.Tire):
        def steady_forces(self, contact):
            return sa.TireForces(0.0, -plain_math.sin(contact.lateral_slip))

    for tire in (Branching(), Plain()):
        with pytest.raises(sa.InputError, match=r"sa\.math"):
            tire.forces(4000)
