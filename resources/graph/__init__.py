"""The knowledge graph in FalkorDB. It is derived from a manifest, and can always be rebuilt."""
