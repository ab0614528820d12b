"""Running a car: one run, stepping, and sweeps."""
