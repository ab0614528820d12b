"""Errors, units, signals, traces and parameter records: what every other package stands on."""
