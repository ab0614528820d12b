"""Flipped signs and wrong units, found from what must hold between the signals of any car."""

from collections.abc import Iterator, Mapping

import numpy as np

from slipangle.core.column import Array
from slipangle.core.trace import Trace
from slipangle.core.units import deg, g
from slipangle.formats.logs.sampling import bridged, smoothed

_MIX_UPS = {1 / deg: "degrees and radians", g: "g and m/s²", 3.6: "km/h and m/s", 2.237: "mph and m/s"}
_LARGEST = {
    "road_wheel": (60 * deg, "Is it in degrees, or the hand wheel's angle?"),
    "hand_wheel": (1500 * deg, "Is it in degrees?"),
    "yaw_rate": (6.0, "Is it in deg/s?"),
    "roll": (0.4, "Is it in degrees?"),
    "ay": (6 * g, "Is it in m/s² and not in g?"),
    "vx": (150.0, "Is it in km/h?"),
    "speed": (150.0, "Is it in km/h?"),
}


def doubts(log: Trace, origins: Mapping[str, str]) -> Iterator[str]:
    """`origins` are the channels that the signals were read from."""
    for name, (largest, hint) in _LARGEST.items():
        if name not in log:
            continue
        size, unit = np.abs(log[name]), log.unit(name)
        if (usual := np.nanpercentile(size, 99)) > largest:
            yield f"{name} reaches {usual:.3g} {unit}, which no car does. {hint}"
        elif name != "roll" and (peak := np.nanmax(size)) > largest:
            yield f"{name} has spikes of up to {peak:.3g} {unit}. Remove them with prepare, or --spikes."
    time, speed = log.time, log.get("vx", log.get("speed"))
    if speed is None or len(time) < 10:
        return
    ratios = {}
    if "ax" in log:
        change = np.gradient(smoothed(time, bridged(time, speed), 0.3), time)
        ratio = _ratio(time, log["ax"], change)
        yield from _other_size("ax", "the change of speed", ratio)
        if ratio < 0:
            yield _flipped("ax", "the change of speed", origins)
    reference = "yaw_rate" if "yaw_rate" in log else "ay"
    if reference in log:
        turning = log["yaw_rate"] * speed if reference == "yaw_rate" else log["ay"]
        others = [name for name in ("ay", "road_wheel", "hand_wheel", "roll") if name in log and name != reference]
        ratios = {name: _ratio(time, log[name], turning) for name in others}
    yield from _other_size("ay", "speed times yaw_rate", ratios.get("ay", np.nan))
    opposite = [name for name, ratio in ratios.items() if ratio < 0]
    if opposite and not any(ratio > 0 for ratio in ratios.values()):
        yield _flipped(reference, " and ".join(opposite), origins)
    else:
        yield from (_flipped(name, reference, origins) for name in opposite)


def _flipped(name: str, other: str, origins: Mapping[str, str]) -> str:
    channel = origins.get(name, name)
    turned = channel[1:] if channel.startswith("-") else f"-{channel}"
    remedy = f'If it is {name} that is turned, pass channels={{"{name}": "{turned}"}}.'
    return f"{name} has the opposite sign to {other}. ISO 8855 has forward and left positive. {remedy}"


def _ratio(time: Array, first: Array, second: Array) -> float:
    """Of two signals that move together, or NaN if they do not, or if `second` is too small to tell."""
    known = np.isfinite(first + second)
    first, second = (smoothed(time, values, 0.5)[known] for values in (first, second))
    if len(first) < 10 or np.std(first) == 0 or np.std(second) < 0.01 or abs(np.corrcoef(first, second)[0, 1]) < 0.8:
        return np.nan
    return float(np.polyfit(second, first, 1)[0])


def _other_size(name: str, other: str, ratio: float) -> Iterator[str]:
    # Sideslip that builds up, in a spin or a quick sine, leaves ay below speed times yaw rate.
    size = abs(np.log(abs(ratio)))
    factor = min(_MIX_UPS, key=lambda each: abs(np.log(each) - size))
    if size > np.log(2.0):
        hint = f" Are {_MIX_UPS[factor]} mixed up?" if abs(np.log(factor) - size) < 0.3 else " Check their units."
        yield f"{name} is {abs(ratio):.3g} times {other}, where it should be about equal.{hint}"
