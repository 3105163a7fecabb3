"""Formats counts and dates for messages and the report."""

from datetime import date


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def long_date(day: date | None) -> str:
    return f"{day.day} {day:%B %Y}" if day else "undated"
