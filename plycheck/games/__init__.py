"""Real games."""
