"""Equations of motion, one module for each model, built from shared parts."""

from slipangle.models.base import Model
from slipangle.models.seven_dof import SevenDof
from slipangle.models.three_dof import ThreeDof
from slipangle.models.two_dof import TwoDof

MODELS: dict[str, type[Model]] = {model.name: model for model in (TwoDof, ThreeDof, SevenDof)}
