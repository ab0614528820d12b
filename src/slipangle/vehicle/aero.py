"""Aerodynamics."""

from typing import Annotated

from pydantic import Field

from slipangle.core import math
from slipangle.core.math import Scalar
from slipangle.core.record import Record, Unit


class Aero(Record):
    """Aerodynamic forces in still air. A car without a coefficient has none."""

    drag_coefficient: Annotated[float | None, Unit(""), Field(ge=0, le=5)] = None
    frontal_area: Annotated[float | None, Unit("m^2"), Field(gt=0, le=20)] = None
    air_density: Annotated[float | None, Unit("kg/m^3"), Field(gt=0, le=2)] = None

    def drag(self, vx: Scalar) -> Scalar:
        """Positive rearward."""
        if self.drag_coefficient is None:
            return 0.0
        return self.air_density / 2 * self.frontal_area * self.drag_coefficient * vx * math.abs(vx)
