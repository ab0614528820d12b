"""Equations wired by signal name. Knows nothing of cars."""
