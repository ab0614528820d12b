"""Reading figures off signals. Time is the last axis, and each function works on any number of runs."""

from typing import Any

import numpy as np

from slipangle.core.column import Array
from slipangle.core.trace import Trace


def steering_name(trace: Trace) -> str:
    return "road_wheel" if "road_wheel" in trace else "hand_wheel"


def steering_of(trace: Trace) -> Array:
    return trace[steering_name(trace)]


def take(values: Array, index: Array) -> Array:
    """Each run's sample at its own index."""
    index = np.clip(index, 0, values.shape[-1] - 1)
    return values[index] if values.ndim == 1 else np.take_along_axis(values, index[..., None], -1)[..., 0]


def last_true(flags: Array) -> Array:
    return flags.shape[-1] - 1 - np.argmax(flags[..., ::-1], axis=-1)


def first_reaching(time: Array, values: Array, level: Array | float, allowed: Array | bool = True) -> Array:
    """When `values` first rises to `level`, between samples, or NaN if it never does."""
    level = np.asarray(level)
    reached = (values >= level[..., None]) & allowed
    index = np.argmax(reached, axis=-1)
    before, after = take(values, index - 1), take(values, index)
    with np.errstate(divide="ignore", invalid="ignore"):
        fraction = np.clip(np.nan_to_num((level - before) / (after - before)), 0, 1)
    start = take(time, index - 1)
    return np.where(take(reached, index), start + fraction * (time[index] - start), np.nan)


def value_at(time: Array, values: Array, moment: Array) -> Array:
    """Each run's value at its own moment, between samples."""
    index = np.clip(np.searchsorted(time, moment) - 1, 0, len(time) - 2)
    fraction = (moment - time[index]) / (time[index + 1] - time[index])
    before = take(values, index)
    return before + np.where(fraction == 0, 0.0, fraction * (take(values, index + 1) - before))


def mean_where(values: Array, window: Array) -> Array:
    """The mean of the samples in `window`, or NaN if it is empty."""
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.sum(values, axis=-1, where=window, dtype=float) / np.count_nonzero(window, axis=-1)


def highest(time: Array, values: Array, allowed: Array) -> tuple[Array, Array]:
    """The largest allowed value and its time, which a parabola through three samples refines."""
    masked: Array = np.where(allowed, values, -np.inf)
    index = np.argmax(masked, axis=-1)
    before, top, after = (np.asarray(take(masked, index + step), float) for step in (-1, 0, 1))
    with np.errstate(divide="ignore", invalid="ignore"):
        shift = np.nan_to_num((before - after) / (2 * (before - 2 * top + after)), posinf=0, neginf=0)
    spacing = (take(time, index + 1) - take(time, index - 1)) / 2
    inner = (index > 0) & (index < len(time) - 1)
    return np.where(np.isfinite(top), top, np.nan), time[index] + np.where(inner, shift, 0) * spacing


def largest_size(values: Array) -> Array:
    """The sample that is furthest from zero, with its sign."""
    high, low = np.fmax.reduce(values, axis=-1), np.fmin.reduce(values, axis=-1)
    return np.asarray(np.where(high >= -low, high, low), float)


def has_spun(trace: Trace) -> Any:
    """Whether the car ever moved faster sideways than along its heading."""
    if "sideslip" not in trace:
        return np.array(False)
    return (np.abs(np.abs(trace["sideslip"]) - np.pi / 2) < np.pi / 4).any(axis=-1)
