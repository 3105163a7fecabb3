"""Checks that the research is sufficient, writes the research report, and audits it."""
