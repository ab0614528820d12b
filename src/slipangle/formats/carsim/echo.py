"""The keywords, tables and configurable functions of an echo file, in SI units."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from slipangle.core.column import Array
from slipangle.core.errors import InputError
from slipangle.core.units import convert
from slipangle.files.text import PathLike, read_text

Index = tuple[int, ...]

_STATEMENT = re.compile(r"([A-Za-z_]\w*)(?:\(([\d, ]{1,20})\))?[\s=]*([^;!]*)(?:;([^!]*))?")
_FORMS = ("CONSTANT", "COEFFICIENT", "TABLE", "CARPET")
_SPLINE_STEPS = 8  # straight segments for each of a spline's


class Entry(NamedTuple):
    line: int
    text: str
    unit: str
    rows: list[list[float]]


class Kind(NamedTuple):
    """What the file does not say about a configurable function."""

    argument: str
    """Its argument's keywords, with ``{}`` for START or SCALE."""
    x: tuple[str, str]
    y: tuple[str, str]
    """CarSim's usual unit, and ours."""
    second: str = ""
    """The function of another variable that it is combined with."""


class Curve(NamedTuple):
    at: Callable[[Array], Array]
    knots: Array
    """Enough points to draw it by straight segments. A straight line has none."""

    def slope(self, x: Array | float = 0.0, reach: float = 1e-4) -> Array:
        return (self.at(np.add(x, reach)) - self.at(np.subtract(x, reach))) / (2 * reach)


class Echo:
    def __init__(self, path: PathLike, encoding: str | None) -> None:
        self.source, self.notes = str(path), list[str]()
        self._entries: dict[tuple[str, Index], Entry] = {}
        table: Entry | None = None
        for number, line in enumerate(read_text(path, encoding).split("\n"), 1):
            text = line.strip()
            if table is not None:
                if text.upper().startswith("ENDTABLE"):
                    table = None
                elif cells := text.partition("!")[0].replace(",", " ").split():
                    table.rows.append([self._float(cell, number) for cell in cells])
            elif found := _STATEMENT.match(text):
                name, index = found[1].upper(), tuple(map(int, re.findall(r"\d+", found[2] or "")))
                self._entries[name, index] = entry = Entry(number, found[3].strip(), (found[4] or "").strip(), [])
                table = entry if name.endswith(("_TABLE", "_CARPET")) else None
        if table is not None:
            raise InputError(f"{path} line {table.line}: this table has no ENDTABLE. Is the file cut short?")
        if not self.has("M_SU") or not self.has("MODEL_LAYOUT"):
            raise InputError(f"{path} is no complete CarSim echo file. Use the run's LastRun_echo.par.")

    def has(self, name: str, *index: int) -> bool:
        return (name, index) in self._entries

    def text(self, name: str, *index: int) -> str:
        return self._entry(name, index).text

    def number(self, name: str, *index: int, unit: str = "", default: float | None = None) -> float:
        """In `unit`, or without one as it stands."""
        if default is not None and not self.has(name, *index):
            return default
        entry = self._entry(name, index)
        value = self._float(entry.text, entry.line)
        try:
            return float(convert(value, entry.unit, unit)) if unit else value
        except InputError as error:
            raise InputError(f"{self.source} line {entry.line}: {name}: {error}.") from None

    def of_both_sides(self, name: str, axle: int, unit: str = "", default: float | None = None) -> float:
        left, right = (self.number(name, axle, side, unit=unit, default=default) for side in (1, 2))
        self.note_if_uneven(name, axle, left, right)
        return (left + right) / 2

    def note_if_uneven(self, name: str, axle: int, left: Array | float, right: Array | float) -> None:
        if not np.allclose(left, right, rtol=1e-4, atol=1e-12):
            self.notes.append(f"the difference between left and right in {name}({axle}): their mean is used")

    def refusal(self, name: str, index: Index, why: str) -> InputError:
        line = self._entries[name, index].line
        return InputError(f"{self.source} line {line}: {spelt(name, index)} {why}, which slipangle cannot represent.")

    def form(self, name: str, *index: int) -> str | None:
        """The form in which a function was last given."""
        given = [form for form in _FORMS if self.has(f"{name}_{form}", *index)]
        return max(given, key=lambda form: self._entries[f"{name}_{form}", index].line, default=None)

    def curve(self, name: str, kind: Kind, *index: int, other: float | None = None) -> Curve:
        """GAIN · f((x − START)/SCALE) + OFFSET. `other` is the value of a second variable, in the file's unit."""
        shape, knots = self._shape(name, index, other)
        (start, scale), (per_x, per_y) = self._argument(kind.argument, index), self._factors(name, kind, index)
        gain, offset = self._gain(name, index)
        factor, added = 1.0, 0.0
        if kind.second and self.form(kind.second, *index):
            if other is None and self.form(kind.second, *index) != "CONSTANT":
                raise self.refusal(f"{kind.second}_{self.form(kind.second, *index)}", index, "adds a second variable")
            value = float(self._shape(kind.second, index, None)[0](np.array(other or 0.0)))
            adds = self.has(f"{name}_COMBINE", *index) and self.text(f"{name}_COMBINE", *index).upper() == "ADD"
            factor, added = (1.0, value) if adds else (value, 0.0)
        return Curve(
            lambda x: per_y * (gain * (factor * shape((x / per_x - start) / scale) + added) + offset),
            np.sort(per_x * (start + scale * knots)),
        )

    def carpet(self, name: str, kind: Kind, *index: int) -> dict[str, Array]:
        """A tire's magnitudes over slip and load."""
        entry = self._entry(f"{name}_CARPET", index)
        cells, (gain, offset) = self._cells(entry, 0), self._gain(name, index)
        (start, scale), (per_x, per_y) = self._argument(kind.argument, index), self._factors(name, kind, index)
        least, per_load = self._argument(f"FZ_{{}}_{name}", index)
        if offset or start or least or cells[1:, 0].min() < 0:
            raise self.refusal(f"{name}_CARPET", index, "is shifted or two-sided")
        return {
            "slip": per_x * scale * cells[1:, 0],
            "load": per_load * cells[0, 1:],
            "values": per_y * gain * cells[1:, 1:],
        }

    def _shape(self, name: str, index: Index, other: float | None) -> tuple[Callable[[Array], Array], Array]:
        form = self.form(name, *index)
        if form is None:
            raise InputError(f"{self.source} lacks the function {spelt(name, index)}. Is the file cut short?")
        if form in ("CONSTANT", "COEFFICIENT"):
            value = self.number(f"{name}_{form}", *index)
            return (lambda x: value * x) if form == "COEFFICIENT" else (lambda x: value + 0 * x), np.empty(0)
        entry = self._entries[f"{name}_{form}", index]
        cells = self._cells(entry, 2 if form == "TABLE" else 0)
        if form == "CARPET":
            if other is None:
                raise self.refusal(f"{name}_CARPET", index, "depends on a second variable")
            cells = np.array([[row[0], np.interp(other, cells[0, 1:], row[1:])] for row in cells[1:]])
        if len(cells) < 2 or (np.diff(cells[:, 0]) <= 0).any():
            raise InputError(f"{self.source} line {entry.line}: {name} needs two or more rows, whose x rises.")
        return _interpolation(cells[:, 0], cells[:, 1], entry.text.upper())

    def _cells(self, entry: Entry, width: int) -> Array:
        if len(entry.rows) < 2 or any(len(row) != (width or len(entry.rows[0])) for row in entry.rows):
            raise InputError(f"{self.source} line {entry.line}: this table's rows are too few, or uneven in length.")
        return np.array(entry.rows)

    def _argument(self, keywords: str, index: Index) -> tuple[float, float]:
        start, scale = (keywords.format(word) for word in ("START", "SCALE"))
        return self.number(start, *index, default=0.0), self.number(scale, *index, default=1.0) or 1.0

    def _gain(self, name: str, index: Index) -> tuple[float, float]:
        return self.number(f"{name}_GAIN", *index, default=1.0), self.number(f"{name}_OFFSET", *index, default=0.0)

    def _factors(self, name: str, kind: Kind, index: Index) -> tuple[float, float]:
        """To SI. A function's units show on the lines of its start and its offset."""
        x, y = (
            float(convert(1.0, (self.has(keyword, *index) and self._entries[keyword, index].unit) or usual, ours))
            for keyword, (usual, ours) in ((kind.argument.format("START"), kind.x), (f"{name}_OFFSET", kind.y))
        )
        return x, y

    def _entry(self, name: str, index: Index) -> Entry:
        if not self.has(name, *index):
            raise InputError(f"{self.source} lacks {spelt(name, index)}. Is the file cut short?")
        return self._entries[name, index]

    def _float(self, text: str, line: int) -> float:
        try:
            if np.isfinite(value := float(text)):
                return value
        except ValueError:
            pass
        raise InputError(f"{self.source} line {line}: {text[:40]!r} is not a number.")


def spelt(name: str, index: Index) -> str:
    return name + (f"({','.join(map(str, index))})" if index else "")


def _interpolation(x: Array, y: Array, method: str) -> tuple[Callable[[Array], Array], Array]:
    """Flat forms hold their end values, and the others go on along their end slopes."""
    from scipy.interpolate import CubicSpline, make_interp_spline

    flat = "FLAT" in method
    if "SPLINE" in method:
        inner = CubicSpline(x, y, bc_type="clamped" if flat else "natural")
        steps = _SPLINE_STEPS if len(x) < 60 else 1
        knots = np.interp(np.linspace(0, len(x) - 1, steps * (len(x) - 1) + 1), np.arange(len(x)), x)
    else:
        inner, knots = make_interp_spline(x, y, k=1), x

    def at(value: Array) -> Array:
        inside = np.clip(value, x[0], x[-1])
        return inner(inside) + (0.0 if flat else inner(inside, 1) * (value - inside))

    return at, knots


def table(x: Array, y: Array, outside: str = "extend") -> dict[str, object]:
    """As a record takes it."""
    return {"x": x, "y": y, "outside": outside}
