"""A script cut into statements, without its comments."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from slipangle.core.errors import InputError

DEEPEST = 100

_PIECES = re.compile(
    r"""(?P<skipped>[%\#][^\n]*|\.\.\.[^\n]*\n?)
      | (?P<text>"[^"\n]*"|(?<![\w)\]}.'])'(?:[^'\n]|'')*')  # a quote right after a value transposes it
      | (?P<opening>[(\[{]) | (?P<closing>[)\]}]) | (?P<separator>[;,\n])
      | [^%\#."'()\[\]{};,\n]+ | .""",
    re.VERBOSE,
)


class Statement(NamedTuple):
    line: int
    text: str


def statements(script: str, source: str) -> Iterator[Statement]:
    """`source` names the script in messages."""
    line = first_line = 1
    pieces: list[str] = []
    opened: list[int] = []
    for match in _PIECES.finditer(_without_block_comments(script, source) + "\n\n"):
        piece, kind = match[0], match.lastgroup
        if kind == "separator" and not opened:
            if text := "".join(pieces).strip():
                yield Statement(first_line, text)
            pieces.clear()
        else:
            first_line = first_line if pieces else line
            pieces.append(" " if kind == "skipped" else piece)
        if kind == "opening":
            opened.append(line)
            require_shallow(len(opened), source, line)
        elif kind == "closing":
            if not opened:
                raise InputError(f"{source} line {line}: {piece!r} closes no bracket.")
            opened.pop()
        line += piece.endswith("\n")
    if opened:
        raise InputError(f"{source} line {opened[0]}: a bracket is never closed. Was the file cut short?")


def require_shallow(depth: int, source: str, line: int) -> None:
    if depth > DEEPEST:
        raise InputError(f"{source} line {line} is nested more than {DEEPEST} deep.")


def _without_block_comments(script: str, source: str) -> str:
    """Lines from a lone ``%{`` to a lone ``%}`` are emptied. Such blocks nest."""
    lines, opened = script.split("\n"), []
    for index, line in enumerate(lines):
        if line.strip() == "%{":
            opened.append(index + 1)
        if opened:
            lines[index] = ""
            if line.strip() == "%}":
                opened.pop()
    if opened:
        raise InputError(f"{source} line {opened[0]}: the comment %{{ is never closed. Was the file cut short?")
    return "\n".join(lines)
