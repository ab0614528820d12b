"""Logs in CSV files and spreadsheets, those of MoTeC, CarMaker and CarSim among them."""

import re

import numpy as np

from slipangle.core.column import Array
from slipangle.core.errors import InputError
from slipangle.files.table import TableColumn, read_table
from slipangle.files.text import PathLike
from slipangle.formats.logs import carsim, names
from slipangle.formats.logs.channels import Channel, Recorded

_DAY = 86400.0  # s


def read(path: PathLike, encoding: str | None, sheet: str | None) -> Recorded:
    table = read_table(path, encoding, sheet)
    channels = [_channel(column) for column in table.columns]
    if any("motec" in line.lower() for line in table.title):
        return Recorded(channels, names.MOTEC)
    if any(channel.name.startswith("Car.") for channel in channels):
        return Recorded(channels, names.CARMAKER)
    return carsim.recognized(path, channels)


def _channel(column: TableColumn) -> Channel:
    first = next((cell for cell in column.cells[:100] if isinstance(cell, str)), "")
    if re.search(r"\d:\d\d", first):
        return Channel(column.name, "s", lambda: _seconds(column))
    return Channel(column.name, column.unit, column.numbers)


def _seconds(column: TableColumn) -> Array:
    """Clock times, with or without a date. Only the time of day counts, so the date's spelling does not matter."""
    import pandas as pd

    text = pd.Series(column.cells, dtype="string").str.replace(",", ".")
    parts = text.str.extract(r"(?i)(?:^|[\sT])(?:(\d+):)?(\d+):(\d\d(?:\.\d*)?)\s*([ap]m)?")
    hours, minutes, seconds = (parts[index].astype(float).to_numpy(float, na_value=np.nan) for index in range(3))
    if (bad := np.flatnonzero(np.isnan(seconds) & text.notna().to_numpy())).size:
        raise InputError(f"{column.source} line {column.lines[bad[0]]}: {text[bad[0]][:40]!r} is not a time.")
    half = parts[3].str.lower().fillna("").to_numpy()
    hours = np.where(half == "", np.nan_to_num(hours), hours % 12 + 12 * (half == "pm"))
    return past_midnight(3600 * hours + 60 * minutes + seconds)


def past_midnight(seconds: Array) -> Array:
    """Times of day, counted on where they pass midnight."""
    known, counted = np.isfinite(seconds), seconds.copy()
    counted[known] = np.unwrap(seconds[known], period=_DAY)
    return counted
