"""Reading and writing TOML."""

import tomllib
from collections.abc import Mapping
from typing import Any

import tomli_w

from slipangle.core.errors import InputError
from slipangle.files.text import MB, PathLike, read_text, write_text

LARGEST = 10 * MB
DEEPEST = 20
_LONGEST_DOTTED_KEY = 100


def read_toml(path: PathLike, encoding: str | None = None) -> dict[str, Any]:
    text = read_text(path, encoding, LARGEST)
    too_deep = InputError(f"{path} is nested more than {DEEPEST} deep.")
    if any(_dots_in_key(line) > _LONGEST_DOTTED_KEY for line in text.split("\n")):
        raise too_deep  # tomllib's time grows with the square of a key's length
    try:
        values = tomllib.loads(text)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise InputError(f"{path} is not valid TOML: {error}.{_hint(text, str(error))}") from None
    level: list[Any] = [values]
    for _ in range(DEEPEST):
        inner = (part for node in level for part in (node.values() if isinstance(node, dict) else node))
        level = [part for part in inner if isinstance(part, dict | list)]
    if level:
        raise too_deep
    return values


def write_toml(path: PathLike, values: Mapping[str, Any]) -> None:
    write_text(path, tomli_w.dumps(values))


def _dots_in_key(line: str) -> int:
    key = line.partition("#")[0].partition("=")[0]
    return 0 if "," in key else key.count(".")


def _hint(text: str, problem: str) -> str:
    """The line that tomllib names, and the usual causes."""
    if "(at end of document)" in problem:
        return " Was the file cut short?"
    number = problem.rpartition("(at line ")[2].partition(",")[0]
    if not number.isdigit():
        return ""
    line = text.split("\n")[int(number) - 1].strip()[:80]
    usual = ' Write decimals with a point, and a value with a unit in quotes, as in "80 km/h".'
    return f" That line is: {line}{usual if 'Expected newline' in problem else ''}"
