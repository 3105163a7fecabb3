"""FalkorDB. A graph is derived from its manifest in the store, and can always be rebuilt."""
