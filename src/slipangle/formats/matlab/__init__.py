"""MATLAB parameter scripts. They are parsed, and never run."""

from collections.abc import Mapping
from pathlib import Path

from slipangle.files.text import MB, read_text
from slipangle.formats.matlab.mapping import vehicle_from
from slipangle.formats.matlab.workspace import read_variables
from slipangle.vehicle.vehicle import Vehicle

LARGEST = 1 * MB


def load_script(path: Path, names: Mapping[str, str | None] | None, encoding: str | None) -> Vehicle:
    return vehicle_from(read_variables(read_text(path, encoding, LARGEST), path.name), names or {}, path)
