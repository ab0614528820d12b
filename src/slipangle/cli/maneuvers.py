"""A maneuver from its flags, for the commands that drive one."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from slipangle.cli.flags import flags_of
from slipangle.cli.options import MANEUVER
from slipangle.core.errors import InputError
from slipangle.maneuvers.base import Maneuver
from slipangle.maneuvers.replay import Replay

_Inputs = Annotated[
    Path | None, Parameter(group=MANEUVER, help="A CSV or spreadsheet, with headers such as 'time [s]'.")
]


def maneuver_parameters(kind: type[Maneuver], optional: Collection[str] = ()) -> dict[str, Any]:
    """The types of a command's parameters `flags` and, for a replay, `inputs`."""
    if kind is not Replay:
        return {"flags": flags_of(kind, optional=optional)}
    return {"inputs": _Inputs, "flags": flags_of(kind, without=("commands", "table"), optional=("speed", "duration"))}


def maneuver_from(
    kind: type[Maneuver], values: Mapping[str, Any], inputs: Path | None, encoding: str | None
) -> Maneuver:
    if kind is not Replay:
        return kind(**values)
    if inputs is None:
        raise InputError("Name the table to play with --inputs.")
    return Replay(inputs, encoding=encoding, **values)
