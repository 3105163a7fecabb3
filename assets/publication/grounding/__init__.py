"""Ties sentences to passages, for the writer, the audit and `chat` alike."""
