"""What the variables in people's scripts usually mean."""

import math
import re
from typing import NamedTuple

STIFFNESS = "tire.cornering_stiffness"
AXLE_STIFFNESS = "axle_cornering_stiffness"
WHEELBASE = "wheelbase"

# A path, its usual range, and its names. Letter case counts in a name of one letter, and underscores never do.
# A name in brackets often means something else, so it is taken only with a value in the range.
_TABLE = f"""
mass                    | 50 1e5     | m [M] mass vehiclemass totalmass mveh mv mtotal mtot
yaw_inertia             | 10 1e6     | iz izz jz jzz yawinertia [I] [J]
cg_to_front             | 0.3 8      | a lf la cgtofront [l1] [a1]
cg_to_rear              | 0.3 8      | b lr lb cgtorear [l2] [a2]
{WHEELBASE}             | 1 12       | [L] [l] wheelbase [wb]
cg_height               | 0.15 3     | [h] [H] hg hcg hcog cgheight [hc] [h0]
track                   | 0.8 3      | track trackwidth [B] [T] [d] [tw] [bw]
front.track             | 0.8 3      | trackf trackfront fronttrack [bf] [tf] [df] [twf] [tw1] [wf] [b1]
rear.track              | 0.8 3      | trackr trackrear reartrack [br] [tr] [dr] [twr] [tw2] [wr] [b2]
wheel_radius            | 0.15 0.8   | [r] [R] rw [re] reff [r0] rwheel wheelradius [rt] [rr] [rd] [radius]
wheel_inertia           | 0.1 40     | iw jw iwheel jwheel wheelinertia [it] [jt]
rolling_resistance      | 0.003 0.05 | [f] [fr] [f0] crr rollingresistance
steering.ratio          | 8 35       | [i] isw [is] [sr] [ratio] [gr] steeringratio steerratio
tire.friction           | 0.05 2     | [mu] [miu] [mue] [mu0] [mumax] friction
tire.slip_stiffness     | 1e4 1e6    | cx [cs] [ck] [kx] ckappa csigma slipstiffness
front.tire.slip_stiffness | 1e4 1e6  | cxf [csf] [kxf]
rear.tire.slip_stiffness  | 1e4 1e6  | cxr [csr] [kxr]
{STIFFNESS}             | 5e3 5e5    | cy [ca] calpha [ky] corneringstiffness
front.{STIFFNESS}       | 5e3 5e5    | caf cyf calphaf [kyf]
rear.{STIFFNESS}        | 5e3 5e5    | car cyr calphar [kyr]
aero.drag_coefficient   | 0.1 1.5    | [cd] [cw] dragcoefficient
aero.frontal_area       | 0.5 12     | [A] [af] [area] frontalarea
aero.air_density        | 0.8 1.4    | [rho] [rou] airdensity
"""

UNCLEAR_STIFFNESSES = {
    **dict.fromkeys(("k1", "kf", "cf", "c1", "ccf", "cornerf"), "front"),
    **dict.fromkeys(("k2", "kr", "cr", "c2", "ccr", "cornerr"), "rear"),
}
"""Names that stand for one tire as often as for a whole axle, and their axle."""


class Meaning(NamedTuple):
    path: str
    low: float = -math.inf
    high: float = math.inf
    doubtful: bool = False

    def fits(self, value: float) -> bool:
        return self.low <= value <= self.high


def _meanings() -> dict[str, Meaning]:
    rows = ([cell.split() for cell in line.split("|")] for line in _TABLE.strip().splitlines())
    return {
        name.strip("[]"): Meaning(path, float(low), float(high), name.startswith("["))
        for (path,), (low, high), names in rows
        for name in names
    }


MEANINGS = _meanings()


def plain(variable: str) -> str:
    """``veh.C_alpha_f`` as ``calphaf``."""
    name = variable.rpartition(".")[2]
    return name if len(name) == 1 else name.replace("_", "").lower()


def meaning_of(variable: str) -> Meaning | None:
    """A struct named for an axle, as in ``tire.front.Cy``, keeps an axle's value to that axle."""
    meaning = MEANINGS.get(plain(variable))
    axle = re.search(r"front|rear", variable.rpartition(".")[0].lower())
    if meaning and axle and meaning.path.startswith(("tire.", "track", "wheel_", "rolling_")):
        return meaning._replace(path=f"{axle[0]}.{meaning.path}")
    return meaning
