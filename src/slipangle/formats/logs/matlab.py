"""Logs in .mat files, and our own runs in .mat and .nc files."""

import io
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from slipangle.core.errors import InputError
from slipangle.files.table import LARGEST
from slipangle.files.text import PathLike, read_bytes
from slipangle.formats.logs import carsim
from slipangle.formats.logs.channels import Channel, Recorded, holding
from slipangle.formats.run_file import load_run

_DEEPEST = 10


def read(path: PathLike, encoding: str | None, sheet: str | None) -> Recorded:
    from scipy.io import loadmat

    stream = io.BytesIO(read_bytes(path, LARGEST))
    try:
        variables = loadmat(stream, simplify_cells=True)
    except NotImplementedError:
        raise InputError(f"{path} is a MAT file of version 7.3. In MATLAB, save it with the option -v7.") from None
    except Exception as error:  # SciPy's reader raises many unrelated kinds
        raise InputError(f"{path} is damaged, or is no MAT file.") from error
    if "slipangle" in variables:
        return read_own(path, encoding, sheet)
    return carsim.recognized(path, list(_vectors(variables, "")))


def read_own(path: PathLike, encoding: str | None, sheet: str | None) -> Recorded:
    run = load_run(path)
    return Recorded([holding(name, run.unit(name), run[name]) for name in run])


def _vectors(struct: Mapping[str, Any], prefix: str) -> Iterator[Channel]:
    """A field of a struct is named as in MATLAB, as in ``log.yaw_rate``."""
    for name, value in struct.items():
        if isinstance(value, Mapping) and prefix.count(".") < _DEEPEST:
            yield from _vectors(value, f"{prefix}{name}.")
        elif isinstance(value, np.ndarray) and value.dtype.kind in "fiu" and not name.startswith("__"):
            if value.ndim == 1 and len(value) > 1:
                yield holding(prefix + name, None, value)
            elif value.ndim == 2 and value.shape[1] <= min(len(value), 100):
                yield from (holding(f"{prefix}{name}:{i}", None, x) for i, x in enumerate(value.T, 1))
