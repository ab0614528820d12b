"""Writing a car as a TOML file that reads back exactly."""

from typing import TYPE_CHECKING

from slipangle.core.errors import InputError
from slipangle.files.text import PathLike, as_path
from slipangle.files.toml import write_toml
from slipangle.tires import LAWS

if TYPE_CHECKING:
    from slipangle.vehicle.vehicle import Vehicle

FORMAT = 1


def save_vehicle(car: "Vehicle", path: PathLike) -> None:
    """Write the given values in SI units. Estimates are not written."""
    if as_path(path).suffix.lower() != ".toml":
        raise InputError(f"Cannot write {path}: a car is saved as TOML, so end the name with .toml.")
    for axle in car.axles:
        if type(axle.tire) not in LAWS.values():
            raise InputError(
                f"Cannot write {path}: {type(axle.tire).__name__} is your own tire law, and a file holds no code. "
                'Save the car with a built-in tire, and after loading it call car.replace({"tire": your_tire}).'
            )
    write_toml(path, {"format": FORMAT} | {name: value for name, value in car.to_dict().items() if value != {}})
