"""When the judges ask for a redraft, and how much they read."""

import json

import pytest

from assets.research.synthesis import judges
from schemas.gates import Judged
from tests.standin.answers import completion
from tests.standin.server import Response

GOOD = dict.fromkeys(judges.REPORT.criteria, 5)


def marks(weak_parts=(2,), limited=(), **low):
    return {"scores": GOOD | low, "weak_parts": weak_parts, "limited_by_evidence": limited}


@pytest.mark.parametrize(
    ("replies", "redrafts"),
    [
        ([marks()], 0),
        ([marks(base_rates=1, limited=["base_rates"])], 0),
        ([marks(thesis=2, weak_parts=[])], 0),
        ([marks(thesis=2, base_rates=1, limited=["base_rates"]), marks()], 1),
        ([marks(thesis=2), marks(thesis=2)], 1),
        ([marks(thesis=1), marks(thesis=2), marks(thesis=3)], 2),
    ],
)
def test_only_what_a_redraft_can_change_is_redrafted(store, chat, standin, replies, redrafts):
    waiting, drafted = list(replies), []
    standin.fault = lambda request: Response(completion(request, json.dumps(waiting.pop(0))))

    def draft(advice):
        drafted.append(advice.chosen(["first", "second", "third"]))
        return Judged(text=store.put(f"Draft {len(drafted)}".encode()), scorecards=())

    final = judges.refined(draft, judges.REPORT, store, chat)
    assert drafted == [["first", "second", "third"]] + [["second"]] * redrafts
    assert (len(final.scorecards), final.scorecards[-1].judged) == (len(replies), final.text)


def test_a_long_text_is_abridged_but_keeps_its_headings_credits_and_gaps(chat, standin):
    quotes = f"- “{'Many words. ' * 60}” (Ann Lee, 1 May 2024)\n" * 30
    text = "".join(f"## {n}. Actor\n\n{quotes}- Gaps of actor {n}.\n\n" for n in range(1, 9))
    judges.judge(text, judges.DOSSIER, chat)
    shown = standin.exchanges[0].request["messages"][1]["content"]
    assert len(shown) <= judges.MAX_SHOWN_CHARACTERS
    assert all(f"## {n}. Actor" in shown and f"Gaps of actor {n}." in shown for n in range(1, 9))
    assert shown.count("(Ann Lee, 1 May 2024)") >= 8
