"""The statistical forecast of a series, from its own past alone."""
