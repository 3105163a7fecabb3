"""Answers questions from a sealed pack."""
