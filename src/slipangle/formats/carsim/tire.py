"""CarSim's internal tire as a table tire."""

from typing import Any

import numpy as np

from slipangle.formats.carsim.echo import Echo, table
from slipangle.formats.carsim.functions import KINDS, of_axle
from slipangle.tires.table_tire import TableTire


def tire(echo: Echo, axle: int, road_friction: float | None) -> TableTire:
    """With the road's friction built in, so that the default road is the run's."""
    fx, fy, mz = (_carpet(echo, name, axle) for name in ("FX_TIRE", "FY_TIRE", "MZ_TIRE"))
    along, across = (echo.of_both_sides(f"MU_REF_{axis}", axle) for axis in "XY")
    fx |= {name: fx[name] * across / along for name in ("slip", "values")}
    camber = of_axle(echo, "KGAMMA", axle)
    loads = np.union1d(camber.knots[camber.knots > 0], [0.0, fy["load"][-1]])
    tables: dict[str, Any] = {"fx": fx, "fy": fy, "mz": mz, "camber_stiffness": table(loads, -camber.at(loads))}
    measured = TableTire(
        **tables,
        nominal_load=echo.of_both_sides("FZ_REF", axle, "N"),
        **_relaxation(echo, axle, "Y", "relaxation", fy["load"][-1]),
        **_relaxation(echo, axle, "X", "slip_relaxation", fy["load"][-1]),
    )
    if road_friction is None:
        return measured
    return measured.replace(friction=float(measured.nominal_friction()) * road_friction / across)


def _carpet(echo: Echo, name: str, axle: int) -> dict[str, Any]:
    left, right = (echo.carpet(name, KINDS[name], axle, side) for side in (1, 2))
    if not all(np.array_equal(left[part], right[part]) for part in left):
        raise echo.refusal(f"{name}_CARPET", (axle, 2), "differs from the left tire's")
    return left


def _relaxation(echo: Echo, axle: int, axis: str, kind: str, highest_load: float) -> dict[str, Any]:
    if not echo.number(f"OPT_TIRE_LAG_{'ALPHA' if axis == 'Y' else 'KAPPA'}", axle, 1, default=1):
        return {}
    over_slip = of_axle(echo, f"L_RELAX_{axis}", axle)
    if (length := float(over_slip.at(np.array(0.0)))) <= 0:
        return {}
    values: dict[str, Any] = {f"{kind}_length": length}
    if len(slips := np.union1d(over_slip.knots[over_slip.knots > 1e-9], [0.0])) > 1:
        values[f"{kind}_over_slip"] = table(slips, over_slip.at(slips) / length, "hold")
    if echo.form(f"L_RELAX_{axis}_FZ", axle, 1):
        over_load = of_axle(echo, f"L_RELAX_{axis}_FZ", axle)
        loads = np.union1d(over_load.knots, [0.0, highest_load])
        values[f"{kind}_over_load"] = table(loads, over_load.at(loads))
    return values
