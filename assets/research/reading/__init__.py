"""A capable model reads the sources in numbered sections, and picks the evidence by number."""
