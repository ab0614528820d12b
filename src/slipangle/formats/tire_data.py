"""Measured tire forces, from a file or from columns in memory."""

import os
from typing import Any

import numpy as np

from slipangle.core.column import Array
from slipangle.core.errors import InputError, unknown
from slipangle.core.units import as_meant, convert
from slipangle.files.table import TableColumn, plain_name, read_table
from slipangle.tires.evaluation import INPUTS

OUTPUTS = {"fx": "N", "fy": "N", "mz": "N*m", "mx": "N*m", "my": "N*m"}
_UNITS = INPUTS | OUTPUTS
_OTHER_NAMES = {
    **dict.fromkeys(("kappa", "sl", "sr"), "slip_ratio"),
    **dict.fromkeys(("alpha", "sa"), "slip_angle"),
    **dict.fromkeys(("gamma", "ia", "camber"), "inclination"),
    **dict.fromkeys(("v", "vx"), "speed"),
    "load": "fz",
}


def tire_data(source: Any) -> dict[str, Array]:
    """Columns in SI units and ISO signs, without the rows that lack a value."""
    if isinstance(source, str | os.PathLike):
        columns = _from_file(source)
    elif hasattr(source, "keys"):
        columns = dict(source.items())
        for name in columns.keys() - _UNITS.keys():
            raise unknown("column", name, _UNITS)
    else:
        raise InputError(f"Expected a tire, a file, or columns of forces, not {repr(source)[:60]}.")
    if "fz" not in columns or not columns.keys() & OUTPUTS.keys():
        raise InputError(f"The data needs fz, and one of {', '.join(OUTPUTS)}. It has: {', '.join(columns) or 'none'}.")
    try:
        rows = np.array(np.broadcast_arrays(*columns.values()), float).reshape(len(columns), -1)
    except (TypeError, ValueError) as error:
        raise InputError(f"The columns must be numbers, and equally many: {error}") from None
    data = dict(zip(columns, rows[:, np.isfinite(rows).all(axis=0)], strict=True))
    _check_signs(data)
    return data


def _from_file(path: Any) -> dict[str, Array]:
    found: dict[str, TableColumn] = {}
    for column in read_table(path).columns:
        name = _OTHER_NAMES.get(plain_name(column.name), plain_name(column.name))
        if name in found:
            raise InputError(f"{path}: both {found[name].name!r} and {column.name!r} could be {name}. Rename one.")
        if name in _UNITS:
            found[name] = column
    columns = {}
    for name, column in found.items():
        if not column.unit and _UNITS[name]:
            raise InputError(f"{path}: {column.name!r} has no unit. Write it as in '{column.name} [{_UNITS[name]}]'.")
        try:
            columns[name] = convert(column.numbers(), as_meant(column.unit or "", _UNITS[name]), _UNITS[name])
        except InputError as error:
            raise InputError(f"{path}, column {column.name!r}: {error}") from None
    return columns


def _check_signs(data: dict[str, Array]) -> None:
    if not len(data["fz"]) or np.median(data["fz"]) <= 0:
        raise InputError("The data has no rows with a load above zero. In SAE signs fz is negative: convert to ISO.")
    for slip, force, sign in (("slip_ratio", "fx", 1), ("slip_angle", "fy", -1)):
        if slip in data and force in data and sign * (data[slip] @ data[force]) < 0:
            expected = "positive" if sign > 0 else "negative"
            raise InputError(f"In ISO signs a positive {slip} gives a {expected} {force}, but not in this data.")
