"""The car as C source or as an FMU."""
