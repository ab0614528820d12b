"""Flipped signs and wrong units, found from what must hold between the signals of any car."""

from collections.abc import Iterator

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
_SIGN = 'ISO 8855 has left positive. A minus turns a channel, as in channels={"yaw_rate": "-YawRate"}.'


def doubts(log: Trace) -> Iterator[str]:
    for name, (largest, hint) in _LARGEST.items():
        if name in log and (size := np.nanpercentile(np.abs(log[name]), 99)) > largest:
            yield f"{name} reaches {size:.3g} {log.unit(name)}, which no car does. {hint}"
    time, speed = log.time, log.get("vx", log.get("speed"))
    if speed is None or len(time) < 10:
        return
    turning = log["yaw_rate"] * speed if "yaw_rate" in log else None
    if turning is not None and "ay" in log:
        yield from _disagreement("ay", "speed times yaw_rate", _ratio(time, log["ay"], turning))
    if "ax" in log:
        change = np.gradient(smoothed(time, bridged(time, speed), 0.3), time)
        yield from _disagreement("ax", "the change of speed", _ratio(time, log["ax"], change))
    turning = log.get("ay") if turning is None else turning
    for name in ("road_wheel", "hand_wheel", "roll"):
        if name in log and turning is not None and _ratio(time, log[name], turning) < 0:
            yield f"{name} has the opposite sign to {'yaw_rate' if 'yaw_rate' in log else 'ay'}. {_SIGN}"


def _ratio(time: Array, first: Array, second: Array) -> float:
    """Of two signals that move together, or NaN if they do not, or if `second` is too small to tell."""
    known = np.isfinite(first + second)
    first, second = (smoothed(time, values, 0.5)[known] for values in (first, second))
    if len(first) < 10 or np.std(first) == 0 or np.std(second) < 0.01 or abs(np.corrcoef(first, second)[0, 1]) < 0.8:
        return np.nan
    return float(np.polyfit(second, first, 1)[0])


def _disagreement(name: str, other: str, ratio: float) -> Iterator[str]:
    if ratio < 0:
        yield f"{name} has the opposite sign to {other}. {_SIGN}"
    # Sideslip that builds up, in a spin or a quick sine, leaves ay below speed times yaw rate.
    size = abs(np.log(abs(ratio)))
    factor = min(_MIX_UPS, key=lambda each: abs(np.log(each) - size))
    if size > np.log(2.0):
        hint = f" Are {_MIX_UPS[factor]} mixed up?" if abs(np.log(factor) - size) < 0.3 else " Check their units."
        yield f"{name} is {abs(ratio):.3g} times {other}, where it should be about equal.{hint}"
