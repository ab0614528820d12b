"""slipangle check"""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from slipangle.analysis.check import check as check_car
from slipangle.cli.options import OUTPUT, Car, CarOptions, Json, Model
from slipangle.cli.printing import print_json


def check(
    car: Car = None,
    /,
    *,
    options: CarOptions | None = None,
    model: Model = "7dof",
    save: Annotated[Path | None, Parameter(group=OUTPUT, help="Write the car as a .toml file.")] = None,
    json: Json = False,
) -> None:
    """List what a car gives and what is estimated, and look for mistakes."""
    found = check_car((options or CarOptions()).load(car), model)
    if save:
        found.vehicle.save(save)
    if json:
        print_json({name: value for name, value in vars(found).items() if name != "vehicle"})
    else:
        print(found)
