"""DBnomics, which copies many publishers' series. A copy may be old, or hold projections."""

import json
import re
from datetime import date
from urllib.parse import quote

from resources.series.published import Provider, Published, Query
from resources.text.date_ranges import month_range
from resources.web.transport import Failure


def request(codes: list[str], as_of: date) -> Query:
    return f"/v22/series/{'/'.join(codes)}", {"observations": "1"}


def read(body: bytes, as_of: date) -> Published:
    reply = json.loads(body)
    if len(found := reply["series"]["docs"]) != 1:
        raise Failure("missing", f"has {len(found)} series under that id")
    series = found[0]
    codes = [series[f"{part}_code"] for part in ("provider", "dataset", "series")]
    pairs = zip(series["period"], series["value"], strict=True)
    publisher = (reply.get("provider") or {}).get("name") or codes[0]
    return Published(
        name=series.get("series_name") or codes[2],
        unit=None,
        values=[(period, float(value)) for period, value in pairs if value not in ("NA", None)],
        credit=f"{publisher}, through DBnomics",
        url=f"https://db.nomics.world/{quote('/'.join(codes), safe='/:')}",
        copied_on=_copied_on(series["indexed_at"], codes[1]),
    )


def _copied_on(indexed_at: str, dataset: str) -> date:
    """A release such as WEO:2024-04 knows nothing after its month, whenever it was indexed."""
    indexed = date.fromisoformat(indexed_at[:10])
    if release := re.search(r":(\d{4})-(\d\d)$", dataset):
        return min(indexed, month_range(int(release[1]), int(release[2]), 1).last)
    return indexed


PROVIDER = Provider("AMECO/ZUTN/EA19.1.0.0.0.ZUTN", request, read)
