"""Which channel is which signal: what the user says, then what the names say, and else a question."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from slipangle.core.column import Array
from slipangle.core.errors import InputError, unknown
from slipangle.core.signals import CATALOGUE, lookup
from slipangle.core.units import as_meant, conversion
from slipangle.files.table import split_header
from slipangle.files.text import if_garbled
from slipangle.formats.logs.channels import Channel, Recorded
from slipangle.formats.logs.names import ANYWHERE, SOME_STEERING, squeezed

STEERING = ("hand_wheel", "road_wheel")


class Match(NamedTuple):
    channel: Channel
    sign: float
    unit: str

    def in_si(self, signal: str) -> Array:
        factor, offset = conversion(self.unit, _unit_of(signal))
        return self.sign * (np.asarray(self.channel.read(), float) * factor + offset)

    def __str__(self) -> str:
        return f"{'-' * (self.sign < 0)}{self.channel.name} [{self.unit or '-'}]"


class Matches(NamedTuple):
    found: dict[str, Match]
    questions: dict[str, str]
    """For each signal that may be in the file: what the user has to say."""


def matched(recorded: Recorded, chosen: Mapping[str, str | None], source: str) -> Matches:
    found, questions = {}, {}
    for signal, text in chosen.items():
        if lookup(signal) is None:
            raise unknown("signal", signal, CATALOGUE)
        if text is not None:
            name, match = _settled(signal, *_as_chosen(recorded, str(text).strip(), source))
            if isinstance(match, str):
                raise InputError(f"{source}: {match}")
            found[name] = match
    taken = {match.channel.name for match in found.values()}
    free = [channel for channel in recorded.channels if channel.name not in taken]
    said = {*chosen, *found, *(STEERING if found.keys() & STEERING else ())}
    for signal, candidates in _candidates(free, recorded.known).items():
        if signal in said:
            continue
        if len(candidates) > 1:
            listed = " and ".join(repr(channel.name) for channel, _ in candidates)
            questions[signal] = f"{listed} could each be {signal}. Choose, as in {_example(signal, *candidates[0])}."
            continue
        name, match = _settled(signal, *candidates[0], candidates[0][0].unit)
        if isinstance(match, str):
            questions[signal] = match
        else:
            found[name] = match
    vague = [channel for channel in free if squeezed(channel.name) in SOME_STEERING]
    if vague and not {*said, *found, *questions} & {*STEERING}:
        choices = " or ".join(_example(signal, vague[0], 1.0) for signal in STEERING)
        question = f"{vague[0].name!r} may be the angle of the hand wheel or of the road wheels. Say {choices}."
        questions |= dict.fromkeys(STEERING, question)
    return Matches(found, questions)


def _as_chosen(recorded: Recorded, text: str, source: str) -> tuple[Channel, float, str | None]:
    """From text such as ``-YawRate [deg/s]``."""
    sign, text = (-1.0, text[1:].strip()) if text.startswith("-") else (1.0, text)
    whole = any(channel.name == text for channel in recorded.channels)
    name, unit = (text, None) if whole else split_header(text)
    channel = recorded.named(name, source)
    return channel, sign, channel.unit if unit is None else unit


def _candidates(channels: list[Channel], known: Mapping[str, str] | None) -> dict[str, list[tuple[Channel, float]]]:
    """A tool's own name for a signal goes before any usual spelling."""
    tools = {_loosely(name): signal for name, signal in (known or {}).items()}
    found: list[dict[str, list[tuple[Channel, float]]]] = [{}, {}]
    for channel in channels:
        own = tools.get(_loosely(channel.name))
        # A simulator's many other channels have short names that mean something else here.
        usual = None if len(tools) > 20 else _usual(channel.name)
        if signal := own or usual:
            found[bool(own)].setdefault(signal.lstrip("-"), []).append((channel, -1.0 if signal[0] == "-" else 1.0))
    return found[0] | found[1]


def _loosely(name: str) -> str:
    """Underscores count here: CarSim has both AVy and AV_Y."""
    return name.replace(" ", "").casefold()


def _usual(name: str) -> str | None:
    """Also of a struct's field, and with a number that tells two sensors apart. Our own inner signals have dots too."""
    owner, _, last = name.rpartition(".")
    short = squeezed(last if owner.lower() in ("log", "data", "out", "simout", "meas") else name)
    return ANYWHERE.get(short) or (ANYWHERE.get(short[:-1]) if len(short) > 4 and short[-1].isdigit() else None)


def _settled(signal: str, channel: Channel, sign: float, unit: str | None) -> tuple[str, Match | str]:
    """The signal's name and its match, or the question that stands in the way."""
    if unit is None and (not _unit_of(signal) or (signal == "time" and _steps_like_seconds(channel))):
        unit = _unit_of(signal)
    if unit is None:
        return signal, f"{channel.name!r} has no unit. Give it, as in {_example(signal, channel, sign)}."
    problem = ""
    for name in dict.fromkeys((signal, signal.replace("wheel_speed", "rim_speed"))):
        try:
            conversion(spelling := as_meant(unit, _unit_of(name)), _unit_of(name))
            return name, Match(channel, sign, spelling)
        except InputError as error:
            problem = problem or str(error)
    example = _example(signal, channel._replace(unit=None), sign)
    return (
        signal,
        f"{channel.name!r} does not fit {signal}: {problem}. Give its unit, as in {example}.{if_garbled([unit])}",
    )


def _steps_like_seconds(channel: Channel) -> bool:
    """No car is logged once a second or less, so only a clock in seconds has smaller steps than 1."""
    steps = np.diff(channel.read())
    return bool((steps > 0).any() and np.median(steps[steps > 0]) < 0.5)


def _unit_of(signal: str) -> str:
    return lookup(signal).unit  # type: ignore[union-attr]


def _example(signal: str, channel: Channel, sign: float) -> str:
    unit = "" if channel.unit else f" [{lookup(signal).shown_in}]"  # type: ignore[union-attr]
    return f'channels={{"{signal}": "{"-" * (sign < 0)}{channel.name}{unit}"}}'
