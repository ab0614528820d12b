"""One tire of each law, with friction 0.8 and the stiffnesses of `cars.heavy_car`."""

import numpy as np
from cars import heavy_car

from slipangle import load_tire
from slipangle.tires import Brush, Linear, MagicFormula, TableTire


def _stiffnesses():
    tire = heavy_car().front.tire
    return {"cornering_stiffness": tire.cornering_stiffness, "slip_stiffness": tire.slip_stiffness}


def tabulated(tire, **more):
    """The pure-slip curves of `tire` as a table tire."""
    loads = np.array([1000.0, 2000, 3000, 4000, 5000, 6000, 8000, 12000])
    ratios, angles = np.geomspace(0.002, 1, 40), np.geomspace(0.002, 1.5, 40)
    cornering = tire.forces(loads, slip_angle=angles[:, None])
    return TableTire(
        fx={"slip": ratios, "load": loads, "values": tire.forces(loads, slip_ratio=ratios[:, None]).fx},
        fy={"slip": angles, "load": loads, "values": -cornering.fy},
        mz={"slip": angles, "load": loads, "values": cornering.mz},
        **more,
    )


TIRES = {
    "linear": lambda: Linear(**_stiffnesses()),
    "dugoff": lambda: heavy_car().front.tire,
    "brush": lambda: Brush(**_stiffnesses(), friction=0.8),
    "magic_formula": lambda: MagicFormula(**_stiffnesses(), friction=0.8),
    "full_magic_formula": lambda: load_tire("example").replace(**_stiffnesses(), friction=0.8),
    "table": lambda: tabulated(TIRES["magic_formula"](), friction=0.8),
}
