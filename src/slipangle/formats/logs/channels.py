"""A file's channels as it names them, before any is taken for a signal."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from slipangle.core.column import Array
from slipangle.core.errors import InputError, suggestion
from slipangle.files.table import plain_name
from slipangle.files.text import if_garbled


class Channel(NamedTuple):
    name: str
    unit: str | None
    read: Callable[[], Array]
    """Its numbers. Only channels that are used are read, so text in another does no harm."""
    time: Callable[[], Array] | None = None
    """In seconds, if it has a clock of its own."""


class Recorded(NamedTuple):
    """What a reader gives."""

    channels: list[Channel]
    known: Mapping[str, str] | None = None
    """For a tool that is known: the signal that each of its own channel names stands for."""

    @property
    def garbled(self) -> str:
        return if_garbled(channel.name for channel in self.channels)

    def named(self, name: str, source: str) -> Channel:
        """The channel of this name, or else the one that differs only in letter case, spaces or underscores."""
        found = [channel for channel in self.channels if channel.name == name]
        found = found or [channel for channel in self.channels if plain_name(channel.name) == plain_name(name)]
        if len(found) > 1:
            raise InputError(f"{source} has {len(found)} channels named {name!r}. Rename all but one.")
        if not found:
            hint = suggestion(name, [channel.name for channel in self.channels])
            raise InputError(f"{source} has no channel {name!r}. {hint}".strip() + self.garbled)
        return found[0]


def holding(name: str, unit: str | None, values: Array) -> Channel:
    return Channel(name, unit, lambda: values)
