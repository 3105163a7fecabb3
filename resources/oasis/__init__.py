"""Runs the OASIS social simulator in a child process. The parent's model decides each turn."""
