"""From a System to machine code to trajectories. Knows nothing of cars."""
