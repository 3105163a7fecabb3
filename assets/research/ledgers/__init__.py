"""Writes the claims, and records what is decided about them."""
