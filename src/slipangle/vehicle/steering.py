"""From the hand wheel to the angle of each road wheel."""

from typing import Annotated

from pydantic import Field

from slipangle.core import math
from slipangle.core.math import Scalar
from slipangle.core.record import Record, Unit


class Steering(Record):
    """A rigid steering linkage."""

    ratio: Annotated[float | None, Unit(""), Field(ge=0.5, le=100)] = None
    """Hand-wheel angle over road-wheel angle."""
    offset: Annotated[float | None, Unit("rad"), Field(ge=-0.2, le=0.2)] = None
    """The front road-wheel angle when the command is zero, as when a steering sensor is off center."""
    ackermann: Annotated[float | None, Unit(""), Field(ge=-2, le=2)] = None
    """0 keeps the front wheels parallel. At 1 both roll about one point on the line of the rear axle."""
    rear_ratio: Annotated[float | None, Unit(""), Field(ge=-1, le=1)] = None
    """Rear over front road-wheel angle, for four-wheel steering. Negative is counter-phase."""

    def to_road_wheel(self, hand_wheel: Scalar) -> Scalar:
        return hand_wheel / self.ratio

    def to_hand_wheel(self, road_wheel: Scalar) -> Scalar:
        return road_wheel * self.ratio

    def axle_angles(self, road_wheel: Scalar, rear_road_wheel: Scalar) -> tuple[Scalar, Scalar]:
        """The front and rear angles that the two commands give."""
        front = road_wheel if self.offset is None else road_wheel + self.offset
        return (
            front,
            rear_road_wheel if self.rear_ratio is None else rear_road_wheel + self.rear_ratio * front,
        )

    def front_angles(self, angle: Scalar, track: Scalar, wheelbase: Scalar) -> tuple[Scalar, Scalar]:
        """The left and right wheel's angles. The inner wheel turns further."""
        if self.ackermann is None:
            return angle, angle
        sine, cosine = math.sin(angle), math.cos(angle)
        spread = self.ackermann * sine * track / (2 * wheelbase)
        return math.atan2(sine, cosine - spread), math.atan2(sine, cosine + spread)
