"""Drivers, actuators, sensors and chassis controllers."""
