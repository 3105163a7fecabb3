"""Keeps out of a document whatever was added to it after the as-of date."""
