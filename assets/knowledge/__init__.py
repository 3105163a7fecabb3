"""The knowledge stage: builds a graph of the actors, claims and facts in the research."""
