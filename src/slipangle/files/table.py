"""Tables of numbers as people save them: CSV with any separator, title rows and units, or a spreadsheet."""

import csv
import io
import re
import statistics
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, islice
from typing import Any, NamedTuple

import numpy as np

from slipangle.core.column import Array
from slipangle.core.errors import InputError, suggestion
from slipangle.core.units import conversion
from slipangle.files.text import MB, PathLike, as_path, if_garbled, read_bytes, read_text

LARGEST = 1000 * MB
LARGEST_SPREADSHEET = 50 * MB
MOST_COLUMNS = 5000
HEADER_WITHIN = 1000  # lines
SPREADSHEETS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")

_SEPARATORS = ("\t", ";", "|", ",", " ")
_COMMENTS = ("#", "%", "//")
_COMMENT = re.compile(r"(?m)^[ \t]*(?:#(?!N/A|[A-Z/0]+[!?])|%|//).*")  # a spreadsheet's #DIV/0! is a cell
_MISSING = ["", "nan", "NaN", "NAN", "NA", "N/A", "n/a", "#N/A", "null", "NULL", "None", "-", "--"]
_NUMBER = re.compile(
    r"[-+−]?(?:\d+(?:[.,]\d{3})*(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?"
    r"|\d[\d/.T -]{0,20}:[\d:.,]+(?:Z|[-+][\d:]+| ?[AaPp][Mm])?"  # or a time of day
)
_BRACKETS = dict(zip("[(（【{", "])）】}", strict=True))


def split_header(header: str) -> tuple[str, str | None]:
    """``yaw rate [deg/s]`` or ``yaw rate (deg/s)`` as its name and unit. The unit is None if there is none."""
    text = header.strip()
    for opening, closing in _BRACKETS.items():
        if text.endswith(closing) and opening in text:
            name, _, unit = text[:-1].rpartition(opening)
            while unit.count(closing) > unit.count(opening) and opening in name:  # as in (N/(m/s))
                name, _, outer = name.rpartition(opening)
                unit = outer + opening + unit
            return name.rstrip(" _/"), unit.strip()
    return text, None


def plain_name(name: str) -> str:
    """``Yaw Rate`` or ``yaw-rate`` as ``yaw_rate``."""
    return re.sub(r"[\s_-]+", "_", name.strip()).casefold()


@dataclass(frozen=True, eq=False)
class TableColumn:
    """One column. `cells` holds floats, or text if any cell is no number."""

    name: str
    unit: str | None
    """From the header or a units row, as written there. None if the file states none."""
    cells: Array
    source: str
    lines: Array
    """The line of the file on which each row stands."""
    decimal: str = "."

    def numbers(self) -> Array:
        """The cells as floats in the column's own unit, with NaN for an empty one."""
        if self.cells.dtype.kind == "f":
            return self.cells
        values = np.empty(len(self.cells))
        for row, cell in enumerate(self.cells):
            text = str(cell).strip().replace("−", "-")
            try:
                values[row] = np.nan if text in _MISSING else _to_float(text, self.decimal)
            except ValueError:
                mixed = " Use one decimal mark throughout, and no separator for thousands."
                raise InputError(
                    f"{self.source} line {self.lines[row]}: {text[:40]!r} in the column {self.name!r} is not a number."
                    + (mixed if re.fullmatch(r"[-+\d.,'\s]+", text) else if_garbled([text]))
                ) from None
        return values


@dataclass(frozen=True, eq=False)
class DataTable:
    """The named columns of a file, without its empty rows."""

    source: str
    columns: list[TableColumn]
    title: list[str]
    """The lines above the header that are not empty."""

    def find(self, name: str) -> TableColumn | None:
        """The column of this name, or else the one that differs only in letter case, spaces or underscores."""
        found = [column for column in self.columns if column.name == name]
        found = found or [column for column in self.columns if plain_name(column.name) == plain_name(name)]
        if len(found) > 1:
            raise InputError(f"{self.source} has {len(found)} columns named {name!r}. Rename all but one.")
        return found[0] if found else None

    def __getitem__(self, name: str) -> TableColumn:
        if (column := self.find(name)) is None:
            names = [column.name for column in self.columns]
            raise InputError(
                f"{self.source} has no column {name!r}. {suggestion(name, names)}".strip() + if_garbled(names)
            )
        return column


def read_table(path: PathLike, encoding: str | None = None, sheet: str | None = None) -> DataTable:
    """Read a text table, or one `sheet` of a spreadsheet, by default the first that is not empty."""
    if as_path(path).suffix.lower() in SPREADSHEETS:
        return parse_table(_sheet_as_text(path, sheet), str(path))
    return parse_table(read_text(path, encoding, LARGEST), str(path))


def parse_table(text: str, source: str, first_line: int = 1) -> DataTable:
    """The table in `text`, whose lines end with ``\\n``. `source` and `first_line` place it in messages."""
    lines = text.split("\n", HEADER_WITHIN)[:HEADER_WITHIN]
    layouts = [layout for separator in _SEPARATORS if (layout := _layout(lines, separator))]
    if not layouts:
        raise InputError(
            f"{source} holds no table: expected a row of two or more column names, within its first "
            f"{HEADER_WITHIN} lines, and rows of numbers below it."
        )
    layout = max(layouts, key=lambda layout: layout.fit)
    if len(layout.headers) > MOST_COLUMNS:
        raise InputError(f"{source} has {len(layout.headers):,} columns, and a table may have {MOST_COLUMNS:,}.")
    frame = _body(text, layout, source, first_line)
    numbers = frame.index.to_numpy() + layout.first_line + first_line
    columns = []
    for index, (name, unit) in enumerate(layout.headers):
        cells = frame[index].to_numpy(float if frame[index].dtype.kind in "fiub" else object)
        if name or not frame[index].isna().all():
            columns.append(TableColumn(name, unit, cells, source, numbers, layout.decimal))
    title = [line for line in lines[: layout.header_line] if line.strip(f" {layout.separator}")]
    return DataTable(source, columns, title)


class _Row(NamedTuple):
    line: int
    cells: list[str]
    filled: int
    numbers: int


class _Layout(NamedTuple):
    separator: str
    decimal: str
    headers: list[tuple[str, str | None]]
    header_line: int
    first_line: int
    fit: float
    """The share of the first rows' cells that are numbers."""


def _to_float(text: str, decimal: str) -> float:
    if "_" in text or (decimal == "," and "." in text):
        raise ValueError(text)
    return float(text.replace(decimal, "."))


def _split(line: str, separator: str) -> list[str]:
    if separator == " ":  # a unit in brackets stays with the name before it
        return [cell.strip('"') for cell in re.findall(r'"[^"]*"|[^\s\[(]+\s*[\[(]\S*[\])]|\S+', line)]
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]
    except csv.Error:
        return []


def _rows(lines: list[str], separator: str) -> Iterator[_Row]:
    """The rows that are not empty. A comment may hold the header, but never numbers."""
    for index, line in enumerate(lines):
        comment = _COMMENT.match(line)
        cells = _split((line.lstrip("#%/ ") if comment else line)[: 100 * MOST_COLUMNS], separator)
        if filled := sum(map(bool, cells)):
            numbers = sum(len(cell) < 50 and bool(_NUMBER.fullmatch(cell)) for cell in cells)
            yield _Row(index, cells, filled, 0 if comment else numbers)


def _layout(lines: list[str], separator: str) -> _Layout | None:
    """Where the header and the numbers are, if `separator` parts the cells."""
    if separator != " " and not any(separator in line for line in lines):
        return None
    rows = list(_rows(lines, separator))
    last = [row for row in rows if row.numbers][-50:]
    if not last:
        return None
    usual, width = statistics.median_low(row.numbers for row in last), max(row.filled for row in last)
    above: list[_Row] = []
    for numeric, group in groupby(rows, lambda row: row.numbers > 0 and 4 * row.numbers >= min(usual, row.filled)):
        run = list(group)
        wide = [row for row in above if row.filled >= 2 and 2 * row.filled >= width]
        if not numeric:
            above = run
        elif wide and any(row.numbers >= usual for row in run):
            return _with_header(separator, wide, above, run)
    return None


def _with_header(separator: str, wide: list[_Row], above: list[_Row], data: list[_Row]) -> _Layout:
    names, units = wide[-1], []
    for upper, lower in zip(reversed(above[-4:-1]), reversed(above), strict=False):
        if upper in wide and lower.filled <= upper.filled and _are_units(lower.cells):
            names, units = upper, lower.cells
            break
    labelled = {row.cells[0].casefold(): row for row in above[-4:]}
    if "name" in labelled and "unit" in labelled:  # as CarMaker writes it, with other rows between
        names, units = labelled["name"], labelled["unit"].cells
    headers = [split_header(cell) for cell in names.cells]
    for index, unit in enumerate(units[: len(headers)]):
        if unit and not (_bare(unit) == "-" and headers[index][1]):
            headers[index] = (
                names.cells[index] if headers[index][1] != _bare(unit) else headers[index][0],
                _bare(unit),
            )
    cells = [cell for row in data for cell in row.cells if _NUMBER.fullmatch(cell[:50]) and ":" not in cell]
    commas, points = (sum(mark in cell for cell in cells) for mark in ",.")
    fit = sum(row.numbers for row in data) / sum(row.filled for row in data)
    return _Layout(separator, "," if commas > points else ".", headers, names.line, data[0].line, fit)


def _bare(unit: str) -> str:
    name, inside = split_header(unit)
    return unit if name or inside is None else inside


def _are_units(cells: Iterable[str]) -> bool:
    """Whether half of the cells are units. ``time`` marks a row of names, though some names are units too."""
    filled = list(islice(filter(None, cells), 100))
    if any(plain_name(split_header(cell)[0]) in ("t", "time") for cell in filled):
        return False
    return 2 * sum(_bare(cell) != cell or _is_unit(cell) for cell in filled) >= len(filled)


def _is_unit(text: str) -> bool:
    for spelling in (text, text.lower()):
        try:
            conversion(spelling, f"({spelling})" if spelling != "-" else "")
        except InputError:
            continue
        return True
    return False


def _body(text: str, layout: _Layout, source: str, first_line: int) -> Any:
    """The rows below the header as a DataFrame, whose index counts lines from the first of them."""
    import pandas as pd

    width, body = len(layout.headers), text.split("\n", layout.first_line)[-1]
    if any(mark in body for mark in _COMMENTS):
        body = _COMMENT.sub("", body)
    before, _, last = body[-100 * MOST_COLUMNS :].rpartition("\n")
    if last.strip() and len(_split(last, layout.separator)) < len(_split(before.rpartition("\n")[2], layout.separator)):
        line = text.count("\n") + first_line
        raise InputError(f"{source} line {line} has too few cells. If the file was cut short, remove that line.")
    spare = max(1, len(_split(body.partition("\n")[0], layout.separator)) - width)  # for separators that end a line
    try:
        frame = pd.read_csv(
            io.BytesIO(body.encode()),
            sep=r"\s+" if layout.separator == " " else layout.separator,
            decimal=layout.decimal,
            names=range(width + spare),
            header=None,
            skip_blank_lines=False,
            skipinitialspace=True,
            keep_default_na=False,
            na_values=_MISSING,
            low_memory=False,
        )
    except ValueError as error:
        if found := re.search(r"in line (\d+), saw", str(error)):
            raise _too_wide(source, int(found[1]) + layout.first_line + first_line - 1, width) from None
        raise InputError(f"{source} cannot be read as a table: {str(error).strip()}. Is a quote left open?") from None
    if (beyond := frame.iloc[:, width:].notna().any(axis=1)).any():
        raise _too_wide(source, int(beyond.idxmax()) + layout.first_line + first_line, width)
    return frame.dropna(how="all")


def _too_wide(source: str, line: int, width: int) -> InputError:
    return InputError(
        f"{source} line {line} has more cells than the {width} of the header. "
        "If commas part the cells and also mark decimals, save it with semicolons or with decimal points."
    )


def _sheet_as_text(path: PathLike, sheet: str | None) -> str:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(read_bytes(path, LARGEST_SPREADSHEET)))
        if sheet is not None and sheet not in book.sheet_names:
            raise InputError(f"{path} has no sheet {sheet!r}. {suggestion(sheet, book.sheet_names)}")
        sheets = (book.get_sheet_by_name(name) for name in ([sheet] if sheet else book.sheet_names))
        rows = next((each.to_python(skip_empty_area=False) for each in sheets if each.height), [])
    except CalamineError as error:
        raise InputError(f"{path} cannot be read as a spreadsheet: {error}.") from None
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(
        [" ".join(cell.split()) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue()
