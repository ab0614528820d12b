"""Racelogic's .vbo files."""

import re

import numpy as np

from slipangle.core.column import Array
from slipangle.core.errors import InputError
from slipangle.files.table import LARGEST, parse_table
from slipangle.files.text import PathLike, read_text
from slipangle.formats.logs import names
from slipangle.formats.logs.channels import Channel, Recorded
from slipangle.formats.logs.tables import past_midnight

_IN_THE_HEADER = {"kmh": "km/h", "km/h": "km/h", "knots": "knot", "mph": "mph", "m/s": "m/s", "g": "g"}


def read(path: PathLike, encoding: str | None, sheet: str | None) -> Recorded:
    text = read_text(path, encoding, LARGEST)
    _, *parts = re.split(r"(?m)^\[([^\]\n]+)\][ \t]*\n", text)
    sections = {title.lower(): body for title, body in zip(parts[::2], parts[1::2], strict=True)}
    if not {"column names", "data"} <= sections.keys():
        raise InputError(f"{path} is no VBOX file: it needs the sections [column names] and [data].")
    short_names = sections["column names"].split()
    above = text.count("\n", 0, len(text) - len(sections["data"]))
    numbered = " ".join(f"channel{index}" for index in range(len(short_names)))
    table = parse_table(f"{numbered}\n{sections['data']}", str(path), first_line=above)
    units = _units(sections, len(short_names))
    return Recorded(
        [
            Channel(name, "s", lambda c=column: _seconds(c.numbers()))  # type: ignore[misc]
            if name.lower() == "time"
            else Channel(name, unit, column.numbers)
            for name, unit, column in zip(short_names, units, table.columns, strict=False)
        ],
        names.VBOX,
    )


def _units(sections: dict[str, str], count: int) -> list[str | None]:
    """A standard channel's unit ends its long name. The others come last, and have a line each in [channel units]."""
    long_names = sections.get("header", "").strip().split("\n")
    standard = [_IN_THE_HEADER.get(name.strip().rpartition(" ")[2].lower()) for name in long_names]
    listed = sections.get("channel units", "").removesuffix("\n").removesuffix("\n").split("\n")
    listed = ([""] * count + listed)[-count:]
    pairs = zip(standard if len(standard) == count else [None] * count, listed, strict=True)
    return [own or other.strip() or None for own, other in pairs]


def _seconds(clock: Array) -> Array:
    """From HHMMSS.SS."""
    return past_midnight(np.round(clock // 1e4 * 3600 + clock // 100 % 100 * 60 + clock % 100, 6))
