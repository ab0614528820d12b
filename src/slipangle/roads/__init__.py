"""What the car drives on, and the paths it follows."""
