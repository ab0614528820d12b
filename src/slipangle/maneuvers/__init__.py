"""Tests, one module each: what it commands and what it measures."""

from slipangle.maneuvers.base import Maneuver
from slipangle.maneuvers.braking import Braking
from slipangle.maneuvers.replay import Replay
from slipangle.maneuvers.step_steer import StepSteer

MANEUVERS: dict[str, type[Maneuver]] = {maneuver.name: maneuver for maneuver in (StepSteer, Braking, Replay)}
