"""The stand-in's answers as a checker, by the name of the reply that is asked for."""

WRITERS = {}
