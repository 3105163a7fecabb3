"""Searches the documents and the web for sources, in lanes: one for each kind of question."""
