"""Lays the report out as Markdown, charts and a page, in either language."""
