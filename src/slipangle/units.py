"""Units as plain floats: ``80 * kmh`` is a speed in m/s, and ``angle / deg`` is in degrees."""

from slipangle.core.units import bar, deg, g, kmh, mm, mph, rpm

__all__ = ["bar", "deg", "g", "kmh", "mm", "mph", "rpm"]
