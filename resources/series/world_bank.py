"""The World Bank's indicators. It serves only their latest values."""

import json
import re
from datetime import date
from urllib.parse import quote

from resources.series.published import Provider, Published, Query
from resources.web.transport import Failure

PAGE_SIZE = 20_000  # far more than one country's series has, so that there is one page


def request(codes: list[str], as_of: date) -> Query:
    country, indicator = codes
    path = f"/v2/country/{country}/indicator/{indicator}"
    return path, {"format": "json", "per_page": str(PAGE_SIZE)}


def read(body: bytes, as_of: date) -> Published:
    paging, *rest = json.loads(body)
    if "message" in paging or not rest[0]:  # an error comes with the status 200
        raise Failure("missing", "has no such country and indicator")
    rows = rest[0]
    if len({row["country"]["id"] for row in rows}) > 1:
        raise Failure("missing", "has several countries under that code")
    indicator, country = rows[0]["indicator"], rows[0]["country"]
    bracketed = re.search(r"\(([^()]+)\)$", indicator["value"])
    page = f"{quote(indicator['id'])}?locations={quote(country['id'])}"
    return Published(
        name=f"{country['value']}, {indicator['value']}",
        unit=rows[0].get("unit") or (bracketed[1] if bracketed else None),
        values=[(row["date"], float(row["value"])) for row in rows if row["value"] is not None],
        credit="The World Bank",
        url=f"https://data.worldbank.org/indicator/{page}",
    )


PROVIDER = Provider("KEN/NY.GDP.MKTP.KD.ZG", request, read)
