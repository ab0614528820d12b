"""The reference cars and cases, and the outside data that tests share."""

import functools
import json
from pathlib import Path

import pytest

import slipangle as sa

HERE = Path(__file__).parent
OUTSIDE_DATA = HERE.parent.parent / "shared" / "data"


@functools.cache
def reference():
    """Runs of an independent, tightly solved 7-DOF model."""
    return json.loads((HERE / "reference" / "seven_dof.json").read_text(encoding="utf-8"))


def car_from(values):
    return sa.Vehicle(
        mass=values["m"],
        yaw_inertia=values["Iz"],
        cg_to_front=values["a"],
        cg_to_rear=values["b"],
        cg_height=values["h"],
        track=values["track"],
        wheel_radius=values["R"],
        wheel_inertia=values["Iw"],
        tire=sa.Dugoff(cornering_stiffness=values["Ca"], slip_stiffness=values["Cx"], friction=values["mu"]),
    )


def light_car():
    """1412 kg, with an understeer gradient of 2.00 deg/g."""
    return car_from(reference()["cars"]["000"])


def heavy_car():
    """1704.7 kg, with an understeer gradient of 4.14 deg/g."""
    return car_from(reference()["cars"]["001"])


def outside_file(name):
    """Other people's files are not part of the project. A test that needs one skips where it is absent."""
    path = OUTSIDE_DATA / name
    if not path.exists():
        pytest.skip(f"needs the third-party file {name} in {OUTSIDE_DATA}")
    return path
