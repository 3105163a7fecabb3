"""The pattern of a capitalised word, which may be the name of whoever is credited."""

import re

NAME = re.compile(r"(?<![A-Za-zÀ-ÿ])[A-ZÀ-Þ][A-Za-zÀ-ÿ]+")
