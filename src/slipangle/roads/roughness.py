"""Random roads in the classes of ISO 8608."""

import numpy as np

from slipangle.core.errors import InputError, unknown
from slipangle.roads.heights import Profile

CLASSES = {name: 16e-6 * 4**rank for rank, name in enumerate("ABCDEFGH")}
"""Each class's mean displacement spectrum at 0.1 cycles/m, in m³."""

_BAND = (0.011, 2.83)  # cycles/m
_SPACING = 0.025  # m; straight segments of this length lose 3 % of the spectrum at the top of the band
_COHERENCE_LENGTH = 3.0  # m; the tracks are alike in waves much longer than this, and unrelated in shorter ones


def rough_road(grade: str, *, seed: int = 0, length: float = 1000.0) -> Profile:
    """Two tracks of class "A" (a new highway) to "H", for ``Road(heights=...)``. It repeats after `length` m."""
    if str(grade).upper() not in CLASSES:
        raise unknown("road class", grade, CLASSES)
    if not 100 <= length <= 50_000:
        raise InputError(f"length = {length!r}: it must be from 100 to 50000 m. The road repeats after it.")
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise InputError(f"seed = {seed!r}: it must be a whole number, zero or more.")
    points = round(length / _SPACING)
    waves = np.fft.rfftfreq(points, _SPACING)
    inside = (waves >= _BAND[0]) & (waves <= _BAND[1])
    amplitude = np.zeros_like(waves)
    amplitude[inside] = np.sqrt(2 * CLASSES[grade.upper()] * (waves[inside] / 0.1) ** -2 * waves[1])

    random = np.random.default_rng(seed)
    phase = random.uniform(0, 2 * np.pi, len(waves))
    # Only the phases differ, so both tracks have the exact spectrum, with a correlation of exp(−waves · length).
    shift = random.normal(0, np.sqrt(2 * _COHERENCE_LENGTH * waves))
    tracks = np.fft.irfft(amplitude * np.exp(1j * np.array([phase, phase + shift])), points) * points / 2
    # Beginning where both tracks are nearest their mean keeps the road level on average.
    tracks = np.roll(tracks, -int(np.argmin(np.abs(tracks).sum(axis=0))), axis=1)
    left, right = np.append(tracks, tracks[:, :1], axis=1)
    return Profile(left=left, right=right, spacing=_SPACING, repeat=True)
