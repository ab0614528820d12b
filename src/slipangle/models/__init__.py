"""Equations of motion, one module for each model, built from shared parts."""

from slipangle.models.base import Model
from slipangle.models.eight_dof import EightDof
from slipangle.models.fourteen_dof import FourteenDof
from slipangle.models.ride import Ride
from slipangle.models.seven_dof import SevenDof
from slipangle.models.three_dof import ThreeDof
from slipangle.models.two_dof import TwoDof

MODELS: dict[str, type[Model]] = {m.name: m for m in (TwoDof, ThreeDof, SevenDof, EightDof, Ride, FourteenDof)}
