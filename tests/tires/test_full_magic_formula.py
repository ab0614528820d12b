import numpy as np
import pandas as pd
import pytest
from book_tire import write_tir
from cars import outside_file

import slipangle as sa
from slipangle.tires.full.keys import ASYMMETRIC

# Computed with MFeval: Fz, kappa, alpha, gamma, kPa; then Fx, Fy, Mx, My, Mz, both relaxation lengths and Re.
MF_61 = """
4000 0 0 0 220 18.83 69.90 -9.382 -10.810 0.203 0.2423 0.5196 0.30438
4000 0.05 0 0 220 3300.70 240.51 -8.517 -10.810 12.022 0.2423 0.5196 0.30438
4000 -0.5 0 0 220 -3320.64 -47.24 -9.976 -10.810 -8.862 0.2423 0.5196 0.30438
4000 0 0.05 0 220 15.55 -2300.53 -21.331 -10.810 45.053 0.2423 0.5196 0.30438
4000 0 -0.2 0 220 5.58 3455.00 7.565 -10.810 14.499 0.2423 0.5196 0.30438
4000 0 0 0.05 220 18.83 -111.60 -66.911 -10.810 -8.730 0.2423 0.5100 0.30438
6000 -0.08 0.06 -0.04 220 -4834.31 -2513.13 33.250 -15.575 11.399 0.3584 0.5389 0.30348
2500 0.1 -0.1 0.03 260 1820.30 1536.15 -22.979 -6.611 16.583 0.1368 0.3463 0.30613"""
MF_52 = """
4000 0 0.05 0 220 15.55 -2300.28 -19.794 -10.810 45.048 0.6270 0.4791 0.30493
4000 0 0 0.05 220 18.83 -42.82 -84.630 -10.810 -5.555 0.6270 0.4703 0.30493
6000 -0.08 0.06 -0.04 220 -4834.31 -2557.11 58.272 -16.214 13.007 1.1473 0.5468 0.30403"""
AS_52 = {"FITTYP": 6, "PHY3": 0.03, "PTX1": 2, "PTX2": 0.2, "PTX3": -0.3, "PTY1": 1.8, "PTY2": 1.8}
AS_52 |= {"LONGITUDINAL_STIFFNESS": None, "LATERAL_STIFFNESS": None}
VECTORS = [({}, row) for row in MF_61.strip().split("\n")] + [(AS_52, row) for row in MF_52.strip().split("\n")]
WITH_TABLES = [f"MagicFormula{version}_Parameters" for version in (52, 61, 62)]
PAC2002 = ["pac2002_235_60R16", "suv_Pac02Tire"]


@pytest.fixture
def book(tmp_path):
    return sa.load_tire(write_tir(tmp_path))


@pytest.mark.parametrize(("changes", "row"), VECTORS)
def test_the_books_tire_gives_the_digits_of_mfeval(tmp_path, changes, row):
    fz, kappa, alpha, gamma, kpa, *expected = map(float, row.split())
    tire = sa.load_tire(write_tir(tmp_path, INFLPRES=1000 * kpa, **changes))
    forces = tire.forces(fz, kappa, alpha, gamma)
    assert [forces.fx, forces.fy] == pytest.approx(expected[:2], abs=0.006)
    assert [forces.mx, forces.my, forces.mz] == pytest.approx(expected[2:5], abs=0.0006)
    assert tire.relaxation_lengths(sa.Contact(fz, inclination=gamma)) == pytest.approx(expected[5:7], abs=6e-5)
    assert tire.rolling_radius(fz, 55.0) == pytest.approx(expected[7], abs=6e-6)


@pytest.mark.parametrize("name", WITH_TABLES + PAC2002)
def test_other_peoples_files_match_mfeval_within_a_hundredth_of_a_per_cent(name):
    tire, table = sa.load_tire(outside_file(f"tires/{name}.tir")), pd.read_csv(outside_file(f"tires/{name}.mfeval.csv"))
    pressure = table.P_Pa if tire.NOMPRES else None
    forces = tire.forces(table.Fz_N, table.kappa, table.alpha_rad, table.gamma_rad, table.Vx_mps, pressure=pressure)
    compared = {"Fx_211_N": forces.fx, "Fy_211_N": forces.fy} | ({} if name in PAC2002 else {"Mz_211_Nm": forces.mz})
    for column, ours in compared.items():
        assert np.abs(ours - table[column]).max() < 1e-4 * table[column].abs().max()


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*friction ellipse")
@pytest.mark.parametrize("name", [*WITH_TABLES, *PAC2002, "MF_TDummy", "Sedan_Pac02Tire"])
def test_other_peoples_files_drive_a_car_to_a_stop(car, name):
    car = car.replace(tire=sa.load_tire(outside_file(f"tires/{name}.tir")))
    run = sa.simulate(car, sa.Replay({"time": [0, 8], "brake_torque": 1500}, speed=20))
    assert np.abs(run["vx"][-100:]).max() < 1e-3
    assert run["wheel_speed"].min() > -1e-6


def test_a_parked_car_does_not_push_itself(car, book):
    run = sa.simulate(car.replace(tire=book), sa.Replay({"time": [0, 5], "road_wheel": 0.3}, speed=0))
    assert np.hypot(run["x"], run["y"]).max() < 1e-6


def test_offsets_cancel_between_left_and_right(car, book):
    run = sa.simulate(car.replace(tire=book), sa.Replay({"time": [0, 5], "road_wheel": [0, 1e-12]}, speed=28))
    assert abs(run["fy_fl"][-1]) > 20
    assert np.abs(run["y"]).max() < 1e-6


def test_a_run_says_when_a_tire_leaves_the_files_range(car, book):
    def leaves(angle):
        run = sa.simulate(car.replace(tire=book), sa.Replay({"time": [0, 2], "road_wheel": [0, angle]}, speed=20))
        return "tire_out_of_range" in [event.kind for event in run.events]

    assert leaves(0.4)
    assert not leaves(0.05)


def test_the_mirror_image_is_the_tire_with_its_asymmetric_coefficients_negated(book):
    negated = book.replace({key: -getattr(book, key) for key in ASYMMETRIC})
    contact = sa.Contact(5000.0, 0.04, 0.07, 0.03)
    assert book.contact_forces(contact, -1.0) == pytest.approx(negated.contact_forces(contact, 1.0))
    assert book.replace(side="right").contact_forces(contact, -1.0) == book.contact_forces(contact, 1.0)


def test_a_given_friction_and_stiffness_rescale_the_curves(book):
    tire = book.replace(friction=0.6, cornering_stiffness=80e3, slip_stiffness=50e3, LVY=0, LHY=0, LHX=0, LMUY=0.8)
    assert -tire.forces(4000, slip_angle=np.linspace(0, 0.3, 3000)).fy.min() == pytest.approx(0.6 * 4000, rel=1e-4)
    assert -tire.forces(4000, slip_angle=1e-5).fy / 1e-5 == pytest.approx(80e3, rel=1e-4)
    assert np.diff(tire.forces(4000, slip_ratio=[0, 1e-5]).fx) / 1e-5 == pytest.approx(50e3, rel=1e-4)


def test_a_file_without_combined_coefficients_stays_inside_the_ellipse_and_says_so(tmp_path):
    without_offsets = dict.fromkeys(["PVX1", "PVY1"], 0)
    with pytest.warns(sa.SlipangleWarning, match="friction ellipse"):
        tire = sa.load_tire(write_tir(tmp_path, RBX1=0, RBY1=None, **without_offsets))
    forces = tire.forces(4000, np.linspace(-1, 1, 201)[:, None], np.radians(np.linspace(-20, 20, 81)))
    assert 0.99 < np.hypot(forces.fx / (1.0422 * 4000), forces.fy / (0.8785 * 4000)).max() < 1 + 1e-6


def test_in_reverse_the_trail_and_the_rolling_moment_turn_around(book):
    forward, backward = (book.replace(LS=0).forces(4000, slip_angle=0.03, speed=speed) for speed in (10, -10))
    assert (backward.fy, backward.mz, backward.my) == pytest.approx((forward.fy, -forward.mz, -forward.my))


def test_pressure_as_an_argument_equals_pressure_as_a_parameter(book):
    assert book.forces(3000, 0.1, 0.1, pressure="2.6 bar") == pytest.approx(
        book.replace(inflpres="2.6 bar").forces(3000, 0.1, 0.1)
    )
