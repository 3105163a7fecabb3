"""The publication audit. It reads the final bytes as a stranger would, and changes none."""
