"""The stand-in's answers about actors, by the name of the reply that is asked for."""

WRITERS = {}
