"""The whole car: what is refused, masses, aerodynamics and driveline."""

from typing import Any

import numpy as np

from slipangle.core.column import Array
from slipangle.core.errors import FieldError, InputError
from slipangle.core.units import deg, g
from slipangle.files.text import PathLike, as_path
from slipangle.formats.carsim.echo import Echo, table
from slipangle.formats.carsim.functions import function, of_axle
from slipangle.formats.carsim.steering import steering
from slipangle.formats.carsim.suspension import TRAVELS, longitudinal_slopes, suspension
from slipangle.formats.carsim.tire import tire
from slipangle.models.linkage import support_scales
from slipangle.vehicle.vehicle import AXLES, Vehicle

_AXLES, _WHEELS = [(1,), (2,)], [(1, 1), (1, 2), (2, 1), (2, 2)]
_REQUIRED: list[tuple[str, list[Any], float, str]] = [
    ("OPT_TIRE_MODEL", _WHEELS, 1, "another tire model than the internal tables"),
    ("OPT_TIRE_COMB", _WHEELS, 0, "tables of combined slip"),
    ("OPT_RACK", [(1,)], 1, "steering without a rack"),
    ("OPT_POWER", [()], 1, "another power steering than a boost on the rack"),
    ("OPT_STEER_DEF", [()], 1, "another definition of steer"),
    ("OPT_STEER_EXT", [(1,)], 0, "an external steering system"),
    ("OPT_STEER_EXT", [(2,)], 1, "a steered rear axle"),
    ("OPT_JNC_DESIGN", _AXLES, 1, "travel that counts from another state than the design load"),
    ("OPT_IND_KIN", _AXLES, 0, "external kinematics"),
    ("OPT_EXT_SP", _WHEELS, 0, "an external spring"),
    ("OPT_LOCKED_DIFF", _AXLES, 0, "a locked differential"),
    ("M_PL", [(number,) for number in range(1, 100)], 0, "a payload"),
    ("Y_CG_SU", [()], 0, "a CG off the center line"),
    ("Y_CL_SUSP", _AXLES, 0, "an axle off the center line"),
    ("JNC_DESIGN", _WHEELS, 0, "travel at the design load"),
]
_LEFT_OUT = (
    "engine, gearbox and the driveline's inertia: torques act at the wheels",
    "brake pressures, lags and proportioning, and CarSim's ABS and ESC: only the bias at low pressure is kept",
    "the compliances C_LAT, C_LONG and CD_MY",
    "friction and damping in the steering column, and the parking torque",
    "the driver, the wind and the road's shape",
)
_SIDESLIPS = np.union1d(np.arange(-180, 181, 5), np.arange(-20, 21)) * deg


def load_carsim(path: PathLike, encoding: str | None = None) -> Vehicle:
    echo = Echo(path, encoding)
    if echo.text("MODEL_LAYOUT").upper() != "I_I":
        raise echo.refusal("MODEL_LAYOUT", (), f"= {echo.text('MODEL_LAYOUT')} means a solid axle or a trailer")
    for name, indices, required, meaning in _REQUIRED:
        for index in indices:
            if (value := echo.number(name, *index, default=required)) != required:
                raise echo.refusal(name, index, f"= {value:g} means {meaning}")
    try:
        car = _with_supports(echo, Vehicle(**_values(echo)))
    except (FieldError, ZeroDivisionError) as error:
        raise InputError(f"{path}: {error}") from None
    sources = dict.fromkeys(("mass", "front", "rear", "steering", "aero"), f"CarSim, {as_path(path).name}")
    return car.replace(left_out=(*dict.fromkeys(echo.notes), *_LEFT_OUT), sources=sources)


def _values(echo: Echo) -> dict[str, Any]:
    """Places count from the front axle, on the road. CarSim's count from the body's origin, before the tires sink."""
    front, rear = (echo.number("LX_AXLE", axle, unit="m") for axle in (1, 2))
    wheelbase, behind = rear - front, echo.number("LX_CG_SU", unit="m") - front
    sprung = echo.number("M_SU", unit="kg")
    loads = sprung * g / 2 * np.array([1 - behind / wheelbase, behind / wheelbase])
    axles = [_axle(echo, axle, float(load)) for axle, load in zip((1, 2), loads, strict=True)]
    sunk = [echo.of_both_sides("H_WC", n, "m") - axle["loaded_radius"] for n, axle in enumerate(axles, 1)]

    body = [-behind, 0.0, echo.number("H_CG_SU", unit="m") - np.interp(behind, [0, wheelbase], sunk)]
    wheels = [
        (axle["unsprung_mass"], [x, side * axle["track"] / 2, axle["loaded_radius"]])
        for axle, x in zip(axles, (0.0, -wheelbase), strict=True)
        for side in (1, -1)
    ]
    masses, places = (np.array(column) for column in zip((sprung, body), *wheels, strict=True))
    cg = masses @ places / masses.sum()
    second = (masses * (places - cg).T) @ (places - cg)
    own = sum(2 * echo.of_both_sides(name, n, "kg*m^2", 0.0) for name in ("IW_XXZZ", "IT_XXZZ") for n in (1, 2))
    moments = np.trace(second) - np.diag(second) + [own, 0.0, own]
    inertias = {name: echo.number(f"I{name}_SU", unit="kg*m^2", default=0.0) for name in ("XX", "YY", "ZZ", "XZ")}
    size = {"length": "LEN_SM", "width": "WID_SM", "front_overhang": "LX_F_SM"}
    return {
        "name": f"CarSim {echo.text('DATASET_TITLE') if echo.has('DATASET_TITLE') else 'car'}",
        "mass": masses.sum(),
        "cg_to_front": -cg[0],
        "cg_to_rear": wheelbase + cg[0],
        "cg_height": cg[2],
        "roll_inertia": inertias["XX"] + moments[0],
        "pitch_inertia": inertias["YY"] + moments[1],
        "yaw_inertia": inertias["ZZ"] + moments[2],
        "xz_inertia": second[0, 2] - inertias["XZ"],  # CarSim's products are the tensor's elements, −∫xz dm
        **{f"{x.lower()}_inertia": -echo.number(f"I{x}_SU", unit="kg*m^2", default=0.0) or None for x in ("XY", "YZ")},
        **{ours: echo.number(theirs, unit="m", default=0.0) or None for ours, theirs in size.items()},
        **dict(zip(AXLES, axles, strict=True)),
        "steering": steering(echo),
        "aero": _aero(echo, wheelbase, -(front + rear) / 2, float(np.mean(sunk))),
        "driveline": _driveline(echo),
        "brakes": _brakes(echo),
    }


def _axle(echo: Echo, axle: int, sprung_load: float) -> dict[str, Any]:
    def both(name: str, unit: str = "") -> float:
        return echo.of_both_sides(name, axle, unit, 0.0 if name == "M_US_STR" else None)

    unsprung = both("M_US_IND", "kg") + both("M_US_STR", "kg") + both("M_TIRE", "kg")
    spring, deflections = of_axle(echo, "FZ_TIRE", axle), np.linspace(0, 0.2, 2001)
    deflection = float(np.interp(sprung_load + unsprung * g, spring.at(deflections), deflections))
    radius, track = both("R0", "m") - deflection, echo.number("L_TRACK", axle, unit="m")
    surface = _of_the_road(echo, "RR_SURF") or 1.0
    values = {
        "track": track,
        "unsprung_mass": unsprung,
        "wheel_radius": both("RRE", "m"),
        "loaded_radius": radius,
        "wheel_inertia": both("IW", "kg*m^2") + both("IT", "kg*m^2"),
        "tire_vertical_stiffness": float(spring.slope(deflection)),
        "rolling_resistance": surface * both("RR_C"),
        "rolling_resistance_rise": surface * both("RR_V", "s/m"),
        "tire": tire(echo, axle, _of_the_road(echo, "MU_ROAD")),
        "suspension": suspension(echo, axle, sprung_load, radius, track),
    }
    if echo.form("M_DIFF_VISC", axle) and (coupling := function(echo, "M_DIFF_VISC", axle)).slope() < 0:
        speeds = coupling.knots if len(coupling.knots) else np.array([-1.0, 1.0])
        values["differential"] = table(speeds, -coupling.at(speeds))
    return values


def _of_the_road(echo: Echo, name: str) -> float | None:
    road = round(echo.number("CURRENT_ROAD_ID", default=1))
    number = next((n for n in range(1, 201) if echo.number("ROAD_ID", n, default=0) == road), 1)
    if echo.form(name, number) == "CONSTANT" and echo.form(f"{name}_L", number) in (None, "CONSTANT"):
        return float(function(echo, name, number).at(np.array(0.0)))
    echo.notes.append(f"{name}, which is not one number for the whole road: the tires are as they were measured")
    return None


def _aero(echo: Echo, wheelbase: float, middle: float, sunk: float) -> dict[str, Any]:
    if not echo.number("AREA_AERO", unit="m^2", default=0.0) or not echo.number("D_AIR", unit="kg/m^3"):
        return {}

    def shape(name: str) -> Array:
        return function(echo, f"{name}_AERO_SHAPING").at(_SIDESLIPS)

    force = np.array([-shape("FX"), -shape("FY"), shape("FZ")])
    moment = echo.number("L_REF_AERO", unit="m") * np.array([shape("MX"), -shape("MY"), -shape("MZ")])
    reference = np.array([echo.number(f"{axis}_REF_AERO", unit="m") for axis in "XYH"]) - [middle, 0.0, sunk]
    moment = (moment + np.cross(reference, force.T).T) / wheelbase
    names = ("drag", "side", "lift", "roll", "pitch", "yaw")
    curves = zip(names, (-force[0], -force[1], force[2], *moment), strict=True)
    return {f"{name}_coefficient": table(_SIDESLIPS, values) for name, values in curves} | {
        "frontal_area": echo.number("AREA_AERO", unit="m^2"),
        "air_density": echo.number("D_AIR", unit="kg/m^3"),
    }


def _driveline(echo: Echo) -> dict[str, Any]:
    kind = echo.number("INSTALL_POWERTRAIN", default=0)
    rear = {1: 0.0, 2: 1.0}.get(round(kind), echo.number("R_REAR_DRIVE_SC", default=0.5))
    return {0.0: {"layout": "front"}, 1.0: {"layout": "rear"}}.get(rear, {"layout": "all", "front_share": 1 - rear})


def _brakes(echo: Echo) -> dict[str, float]:
    if not echo.form("MY_BRAKE", 1, 1):
        return {}
    front, rear = (float(of_axle(echo, "MY_BRAKE", axle).at(np.array(1.0))) for axle in (1, 2))
    return {"front_share": front / (front + rear)} if front + rear > 0 else {}


def _with_supports(echo: Echo, car: Vehicle) -> Vehicle:
    """Anti-dive and anti-squat are shares of a load transfer, so they can only be found from the whole car."""
    changes = {}
    for number, (name, scales) in enumerate(zip(AXLES, support_scales(car.completed())[::2], strict=True), 1):
        slopes = longitudinal_slopes(echo, number, getattr(car, name).loaded_radius)
        for field, slope, scale in zip(("anti_dive", "anti_squat"), slopes, scales, strict=True):
            changes[f"{name}.suspension.{field}"] = table(TRAVELS, slope / float(scale), "hold")
    return car.replace(changes)
