"""One tire of each law, with friction 0.8 and the stiffnesses of `cars.heavy_car`."""

from cars import heavy_car

from slipangle import load_tire
from slipangle.tires import Brush, Linear, MagicFormula, TableTire


def _stiffnesses():
    tire = heavy_car().front.tire
    return {"cornering_stiffness": tire.cornering_stiffness, "slip_stiffness": tire.slip_stiffness}


TIRES = {
    "linear": lambda: Linear(**_stiffnesses()),
    "dugoff": lambda: heavy_car().front.tire,
    "brush": lambda: Brush(**_stiffnesses(), friction=0.8),
    "magic_formula": lambda: MagicFormula(**_stiffnesses(), friction=0.8),
    "full_magic_formula": lambda: load_tire("example").replace(**_stiffnesses(), friction=0.8),
    "table": lambda: TableTire.from_tire(TIRES["magic_formula"](), friction=0.8),
}
