"""ASAM MDF files, through asammdf."""

import io

from slipangle.core.errors import InputError, import_extra
from slipangle.files.table import LARGEST
from slipangle.files.text import PathLike, read_bytes
from slipangle.formats.logs.channels import Channel, Recorded


def read(path: PathLike, encoding: str | None, sheet: str | None) -> Recorded:
    asammdf, data = import_extra("asammdf", "mdf"), read_bytes(path, LARGEST)
    if not data.startswith((b"MDF", b"UnFinMF")):
        raise InputError(f"{path} is no MDF file.")
    try:
        with asammdf.MDF(io.BytesIO(data)) as file:
            signals = [x for x in file.iter_channels() if x.samples.dtype.kind in "fiu" and x.samples.ndim == 1]
    except Exception as error:  # asammdf raises many unrelated kinds
        raise InputError(f"{path} is damaged: {error}") from error
    channels = [
        Channel(x.name, x.unit or None, lambda x=x: x.samples, lambda x=x: x.timestamps)  # type: ignore[misc]
        for x in (signal.validate() for signal in signals)
    ]
    return Recorded(channels, {})
