"""What a car is: parameters, estimates, plausibility checks and presets."""
