import numpy as np
import pandas as pd
import pytest
from cars import outside_file
from scipy.io import savemat

import slipangle as sa

CLEAN = "time [s],speed [km/h],yaw_rate [deg/s]\n0,72,0\n0.25,72,4.5\n0.5,90,9\n"
EXPECTED = {"time": [0, 0.25, 0.5], "speed": [20, 20, 25], "yaw_rate": [0, np.pi / 40, np.pi / 20]}
VBOX = """File created on 01/02/2024 @ 23:59

[header]
satellites
time
velocity knots
Gyro

[channel units]
deg/s

[column names]
sats time velocity Gyro

[data]
008 235959.75 038.876890 +0.0E+00
008 000000.00 038.876890 -4.5E+00
008 000000.25 048.596112 -9.0E+00
"""


def read(tmp_path, text, name="log.csv", **options):
    (tmp_path / name).write_text(text, encoding="utf-8", newline="")
    return sa.read_log(tmp_path / name, **options)


def assert_expected(log):
    assert {name: log[name] for name in EXPECTED} == {name: pytest.approx(x, abs=1e-6) for name, x in EXPECTED.items()}


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "Test 7;;\r\n\r\nTIME;Speed;YawRate\r\nms;km/h;°/s\r\n1000;72;0\r\n1250;72;4,5\r\n;;\r\n1500;90;9\r\n",
        "# t(s)\tv(kmph)\tyaw rate(DEG/S)\tnote\n1.7e9\t72\t0\tgo\n"
        "1700000000.25\t72\t4.5\t\n1700000000.5\t90\t9\tstop\n",
        "Time,Speed [km/h],Yaw_Rate [deg/s]\n23:59:59.75,72,0\n00:00:00.00,72,4.5\n00:00:00.25,90,9\n",
        "Timestamp,Speed [km/h],Yaw rate [deg/s]\n01/02/2024 12:59:59.75 PM,72,0\n"
        "01/02/2024 1:00:00 PM,72,4.5\n01/02/2024 1:00:00.25 PM,90,9\n",
        "#Name,Car.YawRate,Car.v,Time\n#Dataset,C1,C1,C1\n#Unit,deg/s,m/s,s\n,7,0,0\n,0,20,0\n,4.5,20,0.25\n,9,25,0.5\n",
        "time,speed [km/h],yaw_rate [deg/s]\n0,72,0\n0.25,72,\n0.5,90,9\n",
        CLEAN.replace("\n", "\ns,-,-\n", 1),
    ],
    ids=["clean", "spreadsheet", "unix", "clock", "date", "carmaker", "empty cell", "units twice"],
)
def test_a_table_as_people_save_it_gives_the_same_log(tmp_path, text):
    assert_expected(read(tmp_path, text))


def test_vbox_time_passes_midnight_and_a_minus_turns_a_channel(tmp_path):
    assert_expected(read(tmp_path, VBOX.replace("\n", "\r\n"), "a.VBO", channels={"yaw_rate": "-Gyro"}))


def test_a_spreadsheet_and_a_mat_file_give_the_same_log(tmp_path):
    rows = [["A title"], *(line.split(",") for line in CLEAN.splitlines())]
    pd.DataFrame(dict(enumerate(row)) for row in rows).to_excel(tmp_path / "a.xlsx", header=False, index=False)
    assert_expected(sa.read_log(tmp_path / "a.xlsx"))
    savemat(
        tmp_path / "a.mat",
        {"run": {"t": EXPECTED["time"], "v": [72, 72, 90], "imu": np.array([[1, 0], [1, 4.5], [1, 9]])}},
    )
    assert_expected(
        sa.read_log(tmp_path / "a.mat", {"time": "run.t", "speed": "run.v [km/h]", "yaw_rate": "run.imu:2 [deg/s]"})
    )


def test_mdf_channels_on_different_clocks_give_the_same_log(tmp_path):
    asammdf = pytest.importorskip("asammdf")
    with asammdf.MDF() as file:
        file.append(
            asammdf.Signal(np.array([72, 72, 90.0]), np.array([5, 5.25, 5.5]), name="VehicleSpeed", unit="km/h")
        )
        file.append(asammdf.Signal(np.array([0, 9.0]), np.array([5, 5.5]), name="YawRate", unit="deg/s"))
        file.save(tmp_path / "a.mf4")
    assert_expected(sa.read_log(tmp_path / "a.mf4"))


@pytest.mark.parametrize(
    ("text", "channels", "message"),
    [
        (CLEAN.replace(" [deg/s]", ""), None, r'no unit.*"yaw_rate": "yaw_rate \[deg/s\]"'),
        (CLEAN.replace("speed [km/h]", "YawRate2 [rad/s]"), None, "could each be yaw_rate"),
        (CLEAN.replace("speed [km/h]", "Steering [deg]"), None, "hand wheel or of the road wheels"),
        (CLEAN.replace("km/h", "kg"), None, "does not fit speed"),
        ("time,speed [m/s]\n0,1\n10,2\n20,3\n", None, "'time' has no unit"),
        (CLEAN.replace("0.5,", "0.1,"), None, "time must rise"),
        (CLEAN.replace("4.5", "x"), None, "line 3"),
        (CLEAN.replace("0,72,0", "#DIV/0!,72,0"), None, "line 2: '#DIV/0!'"),
        (CLEAN[:-3], None, "line 4"),
        (CLEAN, {"yaw_rat": "speed"}, "yaw_rate"),
        (CLEAN, {"ay": "LatAc"}, "no channel 'LatAc'"),
    ],
)
def test_what_is_unclear_is_a_question_and_never_a_guess(tmp_path, text, channels, message):
    with pytest.raises(sa.InputError, match=message):
        read(tmp_path, text, channels=channels)


@pytest.mark.parametrize(
    ("changed", "doubt"),
    [
        ({"yaw_rate": -1}, '"yaw_rate": "-yaw_rate"'),
        ({"ay": -1}, '"ay": "-ay"'),
        ({"ay": 1 + 500 * (np.arange(1401) == 200)}, "ay has spikes"),
        ({"ay": 1 / 9.81}, "g and m/s²"),
        ({"vx": 3.6}, "km/h and m/s"),
        ({"yaw_rate": 57.3}, "degrees and radians"),
        ({"hand_wheel": -1}, "hand_wheel has the opposite"),
        ({}, ""),
    ],
)
def test_the_physics_catches_a_flipped_sign_or_a_wrong_unit(car, changed, doubt):
    run = sa.simulate(car, sa.SineSteer(speed=20, road_wheel=0.03, frequency=0.3, cycles=3))
    log = sa.prepare(
        {name: run[name] * changed.get(name, 1) for name in ("time", "hand_wheel", "vx", "yaw_rate", "ay")}
    )
    assert doubt in " ".join(log.doubts)
    assert bool(log.doubts) == bool(changed)


@pytest.mark.filterwarnings("ignore::slipangle.SlipangleWarning")
@pytest.mark.parametrize(
    ("name", "channels", "signal", "first"),
    [
        ("logs/ferrari_250lm.csv", {}, "vx", 55.9734),
        ("logs/volvo_s90_sweep.vbo", {"yaw_rate": "-YawRate [deg/s]"}, "speed", 51.056 / 3.6),
        ("logs/indy_av21.csv", {"road_wheel": "delta"}, "rim_speed_fl", 53.3 / 3.6),
        ("logs/motec_i2_60hz.csv", {}, "speed", 30.3 / 3.6),
        ("logs/carmaker_slalom.csv", {}, "time", 0),
        ("logs/ASAP2_Demo_V171.mf4", {}, "time", 0),
        ("carsim/cclass_dlc120/LastRun.vs", {}, "vx", 120 / 3.6),
        ("carsim/cclass_dlc120_csv/LastRun.csv", {}, "fz_fl", 4705.6587),
        ("carsim/cclass_dlc120_mat/LastRun.mat", {"ay": "Ay [g]"}, "ay", 0),
    ],
)
def test_other_programs_files_are_read(name, channels, signal, first):
    log = sa.read_log(outside_file(name), channels)
    assert log[signal][0] == pytest.approx(first, abs=1e-4)
    assert log.time[-1] > 5
