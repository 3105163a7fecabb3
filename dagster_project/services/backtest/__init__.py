"""Back-tests, which call the stages' plain functions in bulk."""
