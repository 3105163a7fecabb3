"""Finds the people and organizations in the evidence, and compiles a dossier on them."""
