import re

import pytest
from cars import outside_file

import slipangle as sa

ECHO = "carsim/cclass_dlc120/LastRun_echo.par"


def edited(tmp_path, pattern, replacement):
    text, count = re.subn(pattern, replacement, outside_file(ECHO).read_text(encoding="latin-1"), flags=re.M)
    assert count
    (tmp_path / "echo.par").write_text(text, encoding="utf-8")
    return sa.load_vehicle(tmp_path / "echo.par")


def test_the_car_has_the_totals_that_carsim_calculates():
    car = sa.load_vehicle(outside_file(ECHO))
    assert (car.mass, car.cg_to_front) == pytest.approx((1501, 1.049563))
    assert (car.roll_inertia, car.pitch_inertia, car.yaw_inertia) == pytest.approx((712.7, 2044.3, 2192.1), rel=0.006)
    assert [axle.suspension.roll_center_height(0.0) for axle in car.axles] == pytest.approx([0.032, 0.115], abs=0.001)
    assert any("engine" in text for text in car.left_out)


def test_the_lane_change_is_reproduced_within_three_per_cent_without_fitting():
    found = sa.compare(
        sa.load_vehicle(outside_file(ECHO)), outside_file("carsim/cclass_dlc120/LastRun.vs"), model="14dof"
    )
    assert max(found.metrics[f"{name}_rms_error"] for name in ("yaw_rate", "ay", "roll")) < 0.03


def test_gain_scale_other_forms_and_other_units_are_applied(tmp_path):
    assert edited(
        tmp_path, r"^MX_AUX_GAIN\(1\) +1", "MX_AUX_GAIN(1) 2"
    ).front.suspension.anti_roll_bar == pytest.approx(768 * 57.29578)
    assert edited(
        tmp_path, r"^ROLL_SCALE_MX_AUX\(1\) +1", "roll_scale_mx_aux(1) 2"
    ).front.suspension.anti_roll_bar == pytest.approx(192 * 57.29578)
    as_table = edited(tmp_path, r"^MX_AUX_COEFFICIENT\(1\) +384", "MX_AUX_TABLE(1) LINEAR\n0, 0\n1, 100\nENDTABLE\n!")
    assert as_table.front.suspension.anti_roll_bar(0.1) == pytest.approx(572.9578)
    assert edited(tmp_path, r"^L_TRACK\(1\) +1675 ; mm", "L_TRACK(1) 1.5 ; m").front.track == 1.5


@pytest.mark.parametrize(
    ("pattern", "replacement", "named"),
    [
        (r"^MODEL_LAYOUT +I_I", "MODEL_LAYOUT I_S", "MODEL_LAYOUT"),
        (r"^OPT_TIRE_MODEL\(2,1\) +1", "OPT_TIRE_MODEL(2,1) 5", r"OPT_TIRE_MODEL\(2,1\)"),
        (r"^M_SU ", "M_PL(1) 80 ; kg\nM_SU ", "payload"),
        (r"^SUSP_TOE_JNC_OTHER_SIDE_CONSTANT\(1,1\) +0", "SUSP_TOE_JNC_OTHER_SIDE_COEFFICIENT(1,1) 0.1", "OTHER_SIDE"),
        (r"^FY_TIRE_GAIN(?s:.*)", "", "cut short"),
    ],
)
def test_what_cannot_be_represented_is_refused_by_name(tmp_path, pattern, replacement, named):
    with pytest.raises(sa.InputError, match=named):
        edited(tmp_path, pattern, replacement)
