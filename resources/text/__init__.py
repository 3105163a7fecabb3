"""Text processing that needs no neural model: dates, sentences, tables and languages."""
