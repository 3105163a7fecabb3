"""Checks a user's own draft against their documents."""
