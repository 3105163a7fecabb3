import pytest

from assets.publication.grounding.prose_lint import lint_error


@pytest.mark.parametrize(
    "text",
    [
        "Costs rose by [X] percent.",
        "TODO: say more.",
        'Action Input: {"q": 1}',
        "We expect a deal.",
        "In the simulation, it fails.",
    ],
)
def test_a_slip_counts_only_outside_a_quotation(text):
    assert lint_error(text, "en")
    assert not lint_error(f"Smith wrote: “{text}”", "en")
