"""The simulation stage: plays the actors on OASIS, a social-media simulator.

Nothing here is evidence, and no forecast depends on it.
"""
