"""The research stage: turns documents and web pages into checked claims and an actor dossier."""
