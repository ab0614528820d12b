"""A run's signals in a file: CSV for any program, or MAT and NetCDF, which also hold how it was made."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from slipangle.core.column import Array
from slipangle.core.errors import InputError
from slipangle.core.trace import Event, Trace
from slipangle.files.atomic import replacing
from slipangle.files.table import LARGEST, read_table
from slipangle.files.text import PathLike, as_cell, as_path, read_bytes
from slipangle.formats.versions import require_format

FORMAT = 1
SUFFIXES = (".csv", ".mat", ".nc")
_ROWS_AT_ONCE = 10_000


class SavedRun(Trace):
    """A run that was read from a file. That from a CSV has only signals.

    Attributes:
        record, metrics, metric_units, events: as in the run that was saved.
    """

    def __init__(self, signals: Mapping[str, Array], units: Mapping[str, str], about: Mapping[str, Any]) -> None:
        super().__init__(signals, units)
        self.record: dict[str, Any] = about.get("record", {})
        self.metrics: dict[str, float] = about.get("metrics", {})
        self.metric_units: dict[str, str] = about.get("metric_units", {})
        self.events = [Event(*event) for event in about.get("events", ())]


def check_run_path(path: PathLike) -> str:
    """The suffix that names the format."""
    if (suffix := as_path(path).suffix.lower()) not in SUFFIXES:
        raise InputError(f"{path}: the name of a run's file must end with one of {', '.join(SUFFIXES)}.")
    return suffix


def save_run(trace: Trace, path: PathLike, signals: Iterable[str] | None, about: Mapping[str, Any]) -> None:
    write = {".csv": _write_csv, ".mat": _write_mat, ".nc": _write_netcdf}[check_run_path(path)]
    columns = {name: trace[name] for name in trace.columns(signals)}
    units = {name: trace.unit(name) for name in columns}
    with replacing(path) as temporary:
        write(temporary, columns, units, json.dumps({"format": FORMAT, "units": units, **about}, default=repr))


def load_run(path: PathLike) -> SavedRun:
    """Open a .csv, .mat or .nc file that `Run.save` wrote."""
    suffix = check_run_path(path)
    if suffix == ".csv":
        table = read_table(path)
        signals = {column.name: column.numbers() for column in table.columns}
        units = {column.name: "" if column.unit == "-" else str(column.unit) for column in table.columns}
        trace = SavedRun(signals, units, {})
        if "time" not in trace or any(trace.unit(name) != unit for name, unit in units.items()):
            raise InputError(f"{path} is not as Run.save writes it, in SI units. Open it with read_log.")
        return trace
    stream = io.BytesIO(read_bytes(path, 4 * LARGEST))
    try:
        variables, text = (_read_mat if suffix == ".mat" else _read_netcdf)(stream)
        about = json.loads(text)
        require_format(path, about["format"], FORMAT)
        signals = {name: np.array(variables[key], float, ndmin=1) for name, key in _keys(about["units"]).items()}
        return SavedRun(signals, about["units"], about)
    except InputError:
        raise
    except Exception as error:  # SciPy's readers raise many unrelated kinds
        raise InputError(
            f"{path} is damaged, or was not written by Run.save. For other files, use read_log."
        ) from error


def _keys(names: Iterable[str]) -> dict[str, str]:
    """For each signal, a name of its own that MATLAB and NetCDF both accept."""
    keys: dict[str, str] = {}
    for name in names:
        key = re.sub(r"\W", "_", name, flags=re.ASCII)[:58]
        fits = key[:1].isalpha() and key != "slipangle" and key not in keys.values()
        keys[name] = key if fits else f"s{len(keys)}_{key}"
    return keys


def _write_csv(path: Path, columns: dict[str, Array], units: dict[str, str], about: str) -> None:
    header = [as_cell(f"{name} [{unit or '-'}]") for name, unit in units.items()]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerow(header)
        for first in range(0, len(columns["time"]), _ROWS_AT_ONCE):
            rows = np.column_stack([values[first : first + _ROWS_AT_ONCE] for values in columns.values()])
            np.savetxt(file, rows + 0.0, fmt="%.15g", delimiter=",")


def _write_mat(path: Path, columns: dict[str, Array], units: dict[str, str], about: str) -> None:
    from scipy.io import savemat

    variables = {key: columns[name] for name, key in _keys(columns).items()}
    savemat(path, variables | {"slipangle": about}, appendmat=False, oned_as="column")


def _read_mat(stream: io.BytesIO) -> tuple[Mapping[str, Any], str]:
    from scipy.io import loadmat

    variables = loadmat(stream, squeeze_me=True)
    return variables, variables["slipangle"]


def _write_netcdf(path: Path, columns: dict[str, Array], units: dict[str, str], about: str) -> None:
    import xarray as xr

    variables = {key: ("time", columns[name], {"units": units[name] or "1"}) for name, key in _keys(columns).items()}
    xr.Dataset(variables, attrs={"slipangle": about}).to_netcdf(path, engine="scipy")


def _read_netcdf(stream: io.BytesIO) -> tuple[Mapping[Any, Any], str]:
    import xarray as xr

    dataset = xr.load_dataset(stream, engine="scipy", decode_cf=False)
    return dataset, dataset.attrs["slipangle"]
