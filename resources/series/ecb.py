"""The European Central Bank's Data Portal, which keeps each value's earlier versions."""

import csv
import io
from datetime import date
from urllib.parse import quote

from resources.series.published import Provider, Published, Query
from resources.web.transport import Failure

CREDIT = "European Central Bank (free of charge there; cut here at the as-of date)"
UNITS = {"PC": "%", "PCCH": "%", "PCPA": "%", "IX": "index", "PURE_NUMB": ""}
MULTIPLES = {"0": "", "3": "thousand", "6": "million", "9": "billion"}
FORECAST_STATUS = "F"
Row = dict[str, str]


def request(codes: list[str], as_of: date) -> Query:
    versions = {"includeHistory": "true"} if as_of < date.today() else {}
    return f"/service/data/{'/'.join(codes)}", {"format": "csvdata", **versions}


def read(body: bytes, as_of: date) -> Published:
    if not (rows := list(csv.DictReader(io.StringIO(body.decode("utf-8-sig")), restval=""))):
        raise Failure("missing", "has no values for it")
    known = _as_known(rows, str(as_of))
    # Its record of versions may begin after the as-of date, and then today's must serve.
    chosen = known or _as_known(rows, str(date.max)) or rows
    values = [
        (row["TIME_PERIOD"], float(row["OBS_VALUE"]))
        for row in chosen
        if row["OBS_VALUE"] and row.get("OBS_STATUS") != FORECAST_STATUS
    ]
    first = chosen[0]
    key, power, code = first["KEY"], first.get("UNIT_MULT") or "0", first.get("UNIT", "")
    unit = [MULTIPLES.get(power, f"10^{power}"), UNITS.get(code, code)]
    return Published(
        name=first.get("TITLE") or first.get("TITLE_COMPL") or key,
        unit=" ".join(filter(None, unit)) or None,
        values=values,
        credit=CREDIT,
        url=f"https://data.ecb.europa.eu/data/datasets/{quote(key.partition('.')[0])}/{quote(key)}",
        is_as_known=bool(known),
    )


def _as_known(rows: list[Row], day: str) -> list[Row]:
    """Each period's version at the end of the day. A deletion is dated by its `VALID_TO`."""

    def time_of(row: Row) -> str:
        return row.get("VALID_TO" if row.get("ACTION") == "Delete" else "VALID_FROM") or ""

    made = (row for row in sorted(rows, key=time_of) if "" < time_of(row)[:10] <= day)
    latest = {row["TIME_PERIOD"]: row for row in made}
    return [row for row in latest.values() if row.get("ACTION") != "Delete"]


PROVIDER = Provider("EXR/D.USD.EUR.SP00.A", request, read)
