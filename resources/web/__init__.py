"""Web search and fetching. Every reply is cached, and a past date reads only archives."""
