"""Fetches a series from the ECB, the World Bank or DBnomics, with its receipt and credit."""

import math
import re
from datetime import date
from functools import cache

from resources.series import dbnomics, ecb, world_bank
from resources.series.files import MAX_NAME_CHARS, naming, one_value_a_period
from resources.series.periods import period_ends
from resources.series.published import Provider, Published
from resources.web.client import Web
from resources.web.transport import expecting_known_format
from schemas.disclosures import disclosure
from schemas.series import History, Series
from schemas.stops import BadInput, Pause

PROVIDERS: dict[str, Provider] = {
    "ecb": ecb.PROVIDER,
    "worldbank": world_bank.PROVIDER,
    "dbnomics": dbnomics.PROVIDER,
}
OLD_COPY_DAYS = 45
# An id goes into an address, so it can hold no query and cannot leave the service's path.
_CODE = re.compile(r"[A-Za-z0-9][\w.:@-]{0,199}", re.ASCII)


def fetch_series(name: str, as_of: date, web: Web, *, afresh: bool = False) -> Series:
    """The series PROVIDER:ID. The reply is cached for the as-of date, unless asked `afresh`."""
    service, codes = parse_name(name)
    provider = PROVIDERS[service]

    @cache
    def read(body: bytes) -> Published:
        with expecting_known_format():
            return provider.read(body, as_of)

    fetch = web.download(service, provider.request(codes, as_of), as_of, read, afresh=afresh)
    receipt = fetch.receipt
    if receipt.fetch == "missing":
        advice = f"Check its id, as in `series={service}:{provider.example}`."
        raise BadInput(f"{name} was not found: {service} {receipt.cause}.", advice)
    if not receipt.sha256:
        raise Pause(
            f"{name} could not be fetched: {service} {receipt.cause}.",
            "Try again later, or download it and give the file as `series`.",
        )
    found = read(web.store.get(receipt.sha256))
    with naming(name):
        history = _history(found, f"{service}:{'/'.join(codes)}", as_of)
    is_revised = fetch.is_late and not found.is_as_known and (found.copied_on or date.max) > as_of
    age = (as_of - (found.copied_on or as_of)).days
    return Series(
        history=history.model_copy(update={"is_revised": is_revised}),
        receipt=receipt,
        disclosures=(disclosure("series_copy_is_old", days=age),) if age > OLD_COPY_DAYS else (),
    )


def parse_name(name: str) -> tuple[str, list[str]]:
    """The service, and the codes of the series' id."""
    typed, _, series_id = name.partition(":")
    service = re.sub(r"[-_]", "", typed.lower())
    if not (provider := PROVIDERS.get(service)):
        raise BadInput(
            f"There is no file {name!r}, and no service {typed!r}.",
            f"Download the series and give its file, or name one of {', '.join(PROVIDERS)}.",
        )
    parts = provider.example.count("/") + 1
    codes = series_id.strip().split("/")
    if service == "ecb" and len(codes) == 1:  # its portal writes EXR.D.USD.EUR.SP00.A
        codes = codes[0].split(".", 1)
    if len(codes) != parts or not all(map(_CODE.fullmatch, codes)) or ".." in series_id:
        raise BadInput(
            f"{name!r} is not the id of one series.",
            f"Write it as in `series={service}:{provider.example}`.",
        )
    return service, codes


def _history(found: Published, source: str, as_of: date) -> History:
    """A period that had not ended when the values were copied can only be a projection."""
    cut = min(as_of, found.copied_on or as_of)
    frequency, ends = period_ends([label for label, _ in found.values], "", cut)
    dated = [(ends[label], v) for label, v in found.values if label in ends and math.isfinite(v)]
    by_day = one_value_a_period(dated, frequency)
    return History(
        name=" ".join(found.name.split())[:MAX_NAME_CHARS],
        source=source,
        unit=found.unit,
        frequency=frequency,
        days=tuple(by_day),
        values=tuple(by_day.values()),
        credit=found.credit,
        url=found.url,
    )
