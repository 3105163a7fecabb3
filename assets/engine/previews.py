"""What an asset shows of itself in Dagster's UI."""

from collections.abc import Iterable, Sequence

from assets.common.markdown import escape
from schemas.builds import Spending

SHOWN_ROWS = 15

Preview = dict[str, str | int | float | bool]


class Markdown(str):
    """Text that the UI should render."""


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Markdown:
    lines = [header, ["---"] * len(header)]
    lines += [[escape(str(cell)) for cell in row] for row in list(rows)[:SHOWN_ROWS]]
    return Markdown("\n".join(f"| {' | '.join(line)} |" for line in lines))


def spending_table(spending: Spending) -> Markdown:
    return table(["Stage", "Spent"], [*spending.by_stage.items(), ("all", spending.total)])
