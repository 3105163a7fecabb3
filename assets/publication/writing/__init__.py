"""Writes what the report says: its sections, its signposts and any translation."""
