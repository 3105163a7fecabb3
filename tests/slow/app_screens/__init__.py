"""Home, Ask, the watchlist, the track record and Settings, in a browser, with no daemon."""
