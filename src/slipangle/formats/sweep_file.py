"""A sweep's results in a file: NetCDF, which holds everything, or CSV with one row for each run."""

import csv
import io
import math
from pathlib import Path
from typing import TYPE_CHECKING, Any

from slipangle.core.errors import InputError
from slipangle.files.atomic import replacing
from slipangle.files.table import LARGEST, read_table
from slipangle.files.text import PathLike, as_cell, as_path, from_cell, read_bytes
from slipangle.formats.versions import require_format

if TYPE_CHECKING:
    import xarray as xr

FORMAT = 1
SUFFIXES = (".nc", ".csv")
_ROWS_AT_ONCE = 10_000


def check_sweep_path(path: PathLike, *, histories: bool = False) -> str:
    """The suffix that names the format."""
    if (suffix := as_path(path).suffix.lower()) not in SUFFIXES:
        raise InputError(f"{path}: the name of a sweep's file must end with {' or '.join(SUFFIXES)}.")
    if histories and suffix == ".csv":
        raise InputError(f"{path}: a CSV has one row for each run, and no room for histories. Save them as .nc.")
    return suffix


def save_sweep(result: "xr.Dataset", path: PathLike) -> None:
    """Write what `sweep` gave as .nc or, if it has no histories, as .csv with headers such as ``mass [kg]``."""
    suffix = check_sweep_path(path, histories="time" in result.dims)
    with replacing(path) as temporary:
        if suffix == ".nc":
            result.assign_attrs(format=FORMAT).to_netcdf(temporary, engine="scipy")
        else:
            _write_csv(by_run(result), temporary)


def load_sweep(path: PathLike) -> "xr.Dataset":
    """Open a file that `save_sweep` wrote. The runs of a CSV all lie along one dimension, ``run``."""
    import xarray as xr

    if check_sweep_path(path) == ".csv":
        result = xr.Dataset({column.name: _variable(column) for column in read_table(path).columns})
    else:
        stream = io.BytesIO(read_bytes(path, 4 * LARGEST))
        try:
            result = xr.load_dataset(stream, engine="scipy", decode_times=False, decode_timedelta=False)
        except Exception as error:  # SciPy's reader raises many unrelated kinds
            raise InputError(f"{path} is damaged, or was not written by save_sweep.") from error
    require_format(path, result.attrs.pop("format", FORMAT), FORMAT)
    if "status" not in result:
        raise InputError(f"{path} has no status for each run, so it was not written by save_sweep.")
    return result


def by_run(result: "xr.Dataset") -> "dict[str, xr.Variable]":
    """The swept values and then the results, each with the runs along its first dimension."""
    import xarray as xr

    sizes = dict(result["status"].sizes)
    flat = {}
    for name in [*(name for name in result.coords if name not in ("time", "wheel")), *result.data_vars]:
        variable = result.variables[name]
        own = {dimension: size for dimension, size in variable.sizes.items() if dimension not in sizes}
        values = variable.set_dims(sizes | own).values.reshape(-1, *own.values())
        flat[str(name)] = xr.Variable(("run", *own), values, variable.attrs)
    return flat


def _write_csv(columns: "dict[str, xr.Variable]", path: Path) -> None:
    def cell(value: Any) -> Any:
        if isinstance(value, str):
            return as_cell(value)
        return "" if math.isnan(value) else value

    def header(name: str, variable: Any) -> str:
        numeric = "units" in variable.attrs and variable.dtype.kind == "f"
        return cell(f"{name} [{variable.attrs['units'] or '-'}]" if numeric else name)

    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header(*column) for column in columns.items())
        for first in range(0, columns["status"].size, _ROWS_AT_ONCE):
            parts = (variable.values[first : first + _ROWS_AT_ONCE].tolist() for variable in columns.values())
            writer.writerows(map(cell, row) for row in zip(*parts, strict=True))


def _variable(column: Any) -> Any:
    if column.unit is not None or (column.cells.dtype.kind == "f" and column.name != "reason"):
        return "run", column.numbers(), {} if column.unit is None else {"units": column.unit.strip("-")}
    return "run", [from_cell(cell) if isinstance(cell, str) else "" for cell in column.cells]
