"""The configurable functions that are read, and the mean of one on both sides of an axle."""

import numpy as np

from slipangle.formats.carsim.echo import Curve, Echo, Kind

_MM, _DEG, _N, _NM, _PLAIN = ("mm", "m"), ("deg", "rad"), ("N", "N"), ("N-m", "N*m"), ("-", "")

KINDS = {
    **{x: Kind(f"JNC_{{}}_{x}", _MM, _DEG, f"SUSP_{x}_JNC_OTHER_SIDE") for x in ("CAMBER", "TOE")},
    **{x: Kind(f"JNC_{{}}_{x}", _MM, _MM, f"{x}_JNC_OTHER_SIDE") for x in ("SUSP_LAT", "SUSP_X")},
    "SUSP_DIVE": Kind("JNC_{}_SUSP_DIVE", _MM, _DEG, "SUSP_DIVE_JNC_OTHER_SIDE"),
    **{x: Kind(f"JNC_{{}}_{x}", _MM, _MM) for x in ("CMP_SPR_SEAT", "CMP_DAMP", "CMP_JSTOP", "CMP_RSTOP")},
    **{x: Kind(f"CMP_{{}}_{x}", _MM, _N, f"{x}_FSTATIC") for x in ("FS_COMP", "FS_EXT")},
    **{x: Kind(f"CMP_{{}}_{x}", _MM, _N) for x in ("F_JNC_STOP", "F_REB_STOP", "FZ_TIRE")},
    "FD": Kind("CMP_R_{}_FD", ("mm/s", "m/s"), _N),
    "MX_AUX": Kind("ROLL_{}_MX_AUX", _DEG, _NM, "MX_AUX_FSTATIC"),
    **{x: Kind(f"F_{{}}_{x}", _N, _DEG) for x in ("CS_FY", "CT_FX", "CI_FY", "CC_FX")},
    **{x: Kind(f"M_{{}}_{x}", _NM, _DEG) for x in ("CS_MZ", "CI_MZ")},
    "M_DIFF_VISC": Kind("DSPIN_{}_M_DIFF_VISC", ("rpm", "rad/s"), _NM),
    "MY_BRAKE": Kind("PBK_{}_MY_BRAKE", ("MPa", "MPa"), _NM),
    "RACK_KIN": Kind("Y_{}_RACK_KIN", _MM, _DEG),
    "RACK_TRAVEL": Kind("A_{}_RACK_TRAVEL", _DEG, _MM),
    "ISHAFT_KIN": Kind("A_{}_ISHAFT_KIN", _DEG, _DEG),
    "M_TBAR": Kind("A_{}_M_TBAR", _DEG, _NM),
    "F_BOOST_R": Kind("M_TB_{}_F_BOOST", _NM, _N, "F_BOOST_R_V"),
    "STEER_COMP": Kind("M_KP_{}_STEER_COMP", _NM, _DEG),
    **{
        f"{x}_AERO_SHAPING": Kind(f"SLIP_{{}}_{x}_AERO", _DEG, _PLAIN, f"{x}_AERO_SHAPING_2")
        for x in ("FX", "FY", "FZ", "MX", "MY", "MZ")
    },
    "FX_TIRE": Kind("KAPPA_{}_FX_TIRE", _PLAIN, _N),
    "FY_TIRE": Kind("ALPHA_{}_FY_TIRE", _DEG, _N),
    "MZ_TIRE": Kind("ALPHA_{}_MZ_TIRE", _DEG, _NM),
    "KGAMMA": Kind("FZ_{}_KGAMMA", _N, ("N/deg", "N/rad")),
    "L_RELAX_X": Kind("LAGGED_KAPPA_{}_L_RELAX_X", _PLAIN, ("m", "m")),
    "L_RELAX_Y": Kind("LAGGED_ALPHA_{}_L_RELAX_Y", _DEG, ("m", "m")),
    **{f"L_RELAX_{x}_FZ": Kind(f"FZ_{{}}_L_RELAX_{x}", _N, _PLAIN) for x in "XY"},
    "MU_ROAD": Kind("S{}_MU_ROAD", ("m", "m"), _PLAIN, "MU_ROAD_L"),
    "RR_SURF": Kind("S{}_RR_SURF", ("m", "m"), _PLAIN, "RR_SURF_L"),
}


def function(echo: Echo, name: str, *index: int, other: float | None = None) -> Curve:
    return echo.curve(name, KINDS[name], *index, other=other)


def of_axle(echo: Echo, name: str, axle: int) -> Curve:
    left, right = (function(echo, name, axle, side) for side in (1, 2))
    knots = np.union1d(left.knots, right.knots)
    probes = knots if len(knots) else np.array([0.0, 0.01])
    echo.note_if_uneven(name, axle, left.at(probes), right.at(probes))
    return Curve(lambda x: (left.at(x) + right.at(x)) / 2, knots)
