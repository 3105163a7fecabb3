"""Removes from a document whatever was added to it after the question's as-of date."""
