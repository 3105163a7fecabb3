"""A rejection follows its words into other passages, and no further."""

import pytest

from assets.common.rejections import rejection_of
from schemas.ledgers import Decision

SAID = "The regulator will approve the merger before the end of May."


@pytest.mark.parametrize(
    ("rejected", "other", "follows"),
    [
        (SAID, f"Shares rose. {SAID}¹ So we hear [2].", True),
        (f"{SAID} Shares rose sharply on the news.", "Shares rose sharply on the news.", True),
        (SAID, SAID.replace("will", "will not"), False),
        (
            f"{SAID} It declined to comment today.",
            "Sales fell. It declined to comment today.",
            False,
        ),
        (
            "Firm = A; Sales = 1234.567; Margin = 12.34%",
            "Firm = A; Sales = $1,235m; Margin = 12.3%",
            True,
        ),
        ("item = Cloud; 2022 = 95", "Land = Japan; Product = Cloud; 2022 Q1 = 95", True),
        ("Land = Peru; Rate = -0.5", "Land = Peru; Rate = 0.5", False),
        ("Day = May; Yes = 48; No = 45", "Day = May; Yes = 45; No = 48", False),
        ("Sales = 10; Costs = 10", "Firm = B; Sales = 99; Staff = 10", False),
    ],
)
def test_a_rejection_follows_its_words(rejected, other, follows):
    made = Decision(subject="clm_1", status="rejected", reason="Wrong.", quote=rejected)
    assert bool(rejection_of(other, [made])) == follows
