"""A CarSim echo file as a 14-DOF car."""

from slipangle.formats.carsim.car import load_carsim

__all__ = ["load_carsim"]
