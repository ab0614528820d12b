"""Reading and writing text, TOML and tables. Knows nothing of cars."""
