"""Access to the outside world: files, models, the web, markets, the graph database and OASIS."""
