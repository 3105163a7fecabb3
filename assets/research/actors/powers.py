"""Judges with the larger NLI model whether an actor decides a matter, or tries to sway it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from assets.research.actors.references import name_with_article, subject_match
from resources.encoders import Encoders

# The faster NLI model cannot tell a court from a firm by these hypotheses.
DECIDES = "{} has the power to decide the matter."
SWAYS = "{} tried to get its way."
MIN_ENTAILMENT = 0.4
SENTENCES_PER_NAME = 3


class Power(NamedTuple):
    decides: bool = False
    sways: bool = False


def powers_of(
    tested: Sequence[re.Pattern[str]], sentences: Sequence[str], encoders: Encoders
) -> list[Power]:
    """Each name's power, as shown by the first few sentences that have it as their subject."""
    uses = {}
    for name in tested:
        matches = filter(None, (subject_match(name, tested, sentence) for sentence in sentences))
        uses[name] = list(matches)[:SENTENCES_PER_NAME]
    deciding = _names_entailed(DECIDES, uses, encoders)
    others = {name: matches for name, matches in uses.items() if name not in deciding}
    swaying = _names_entailed(SWAYS, others, encoders)
    return [Power(name in deciding, name in swaying) for name in tested]


def _names_entailed(
    hypothesis: str, uses: dict[re.Pattern[str], list[re.Match[str]]], encoders: Encoders
) -> set[re.Pattern[str]]:
    """The names of which a sentence entails it. Once one does, their others are not read."""
    found: set[re.Pattern[str]] = set()
    for turn in range(SENTENCES_PER_NAME):
        due = {name: own[turn] for name, own in uses.items() if own[turn:] and name not in found}
        pairs = [(m.string, hypothesis.format(name_with_article(m))) for m in due.values()]
        rulings = zip(due, encoders.check(pairs), strict=True)
        found |= {name for name, odds in rulings if odds.entailment >= MIN_ENTAILMENT}
    return found
