"""The intake stage: reads the user's question, documents, settings and decisions."""
