"""Keeps the manual in step with the code."""
