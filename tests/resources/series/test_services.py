from datetime import date

import pytest

from resources.series.services import fetch_series
from schemas.base import sha256
from schemas.stops import BadInput, Pause
from tests.internet import Served, redirect

AS_OF = date(2024, 8, 10)
ECB, ECB_PATH = "ecb:ICP/M.U2.X", "/ecb/service/data/ICP/M.U2.X"
BANK, BANK_PATH = "worldbank:KEN/GDP.ZG", "/worldbank/v2/country/KEN/indicator/GDP.ZG"


def ecb_reply(*versions):
    header = "KEY,TIME_PERIOD,OBS_VALUE,ACTION,VALID_FROM,VALID_TO,TITLE,UNIT,UNIT_MULT\n"
    return Served(header + "".join(f"ICP.M.U2.X,{row},Prices,PCCH,0\n" for row in versions))


FIRST_VERSIONS = [f"2024-0{n},{n},Replace,2024-0{n + 1}-17T11:00:00+02:00," for n in range(1, 9)]


def test_the_ecbs_values_are_those_known_on_the_day(internet, new_web):
    internet.routes[ECB_PATH] = reply = ecb_reply(
        "2024-06,60,Replace,2024-08-11T09:00:00+02:00,",  # revised later
        "2024-05,50,Replace,2024-08-10T09:00:00+02:00,",
        "2024-01,,Delete,,2024-07-01T09:00:00+02:00",
        "2024-02,,Delete,,2024-09-01T09:00:00+02:00",
        *FIRST_VERSIONS,
    )
    series = fetch_series("ECB:ICP.M.U2.X", AS_OF, new_web())
    assert series.history.values == (2, 3, 4, 50, 6)  # July's came on 17 August
    assert (series.history.source, series.history.unit) == (ECB, "%")
    assert "European Central Bank" in series.history.credit
    assert not series.history.is_revised
    assert series.receipt.sha256 == sha256(reply.body.encode())
    assert fetch_series(ECB, AS_OF, new_web()) == series
    assert [asked.params for asked in internet.asked] == [
        {"format": "csvdata", "includeHistory": "true"}
    ]


def test_with_no_versions_from_that_day_the_values_are_marked_as_revised(internet, web):
    reloaded = (f"2024-0{n},{n},Replace,2025-01-01T00:00:00Z," for n in range(1, 9))
    internet.routes[ECB_PATH] = ecb_reply(*reloaded)
    history = fetch_series(ECB, AS_OF, web).history
    assert (history.is_revised, history.days[-1]) == (True, date(2024, 7, 31))


def bank_reply(last):
    about = {"indicator": {"id": "GDP.ZG", "value": "GDP growth (annual %)"}}
    about["country"] = {"id": "KE", "value": "Kenya"}
    rows = [about | {"date": str(y), "value": y - 2000} for y in range(last, 2010, -1)]
    return [{"page": 1, "pages": 1}, [about | {"date": str(last + 1), "value": None}, *rows]]


def test_the_world_bank_is_cut_and_can_be_asked_afresh(internet, web):
    internet.routes[BANK_PATH] = bank_reply(2024)
    history = fetch_series(BANK, AS_OF, web).history
    assert (history.name, history.unit) == ("Kenya, GDP growth (annual %)", "annual %")
    assert (history.values[-1], history.is_revised) == (23, True)
    internet.routes[BANK_PATH] = bank_reply(2022)
    assert not fetch_series(BANK, date.today(), web).history.is_revised
    internet.routes[BANK_PATH] = bank_reply(2023)
    assert fetch_series(BANK, date.today(), web).history.values[-1] == 22
    assert fetch_series(BANK, date.today(), web, afresh=True).history.values[-1] == 23


def test_an_old_copy_at_dbnomics_loses_its_projections(internet, web):
    years = range(2010, 2028)
    series = {"provider_code": "IMF", "dataset_code": "WEO:2022-10", "series_code": "KEN.X"}
    series |= {"period": list(map(str, years)), "value": ["NA", *years[1:]]}
    series["indexed_at"] = "2023-03-01T10:00:00.000Z"
    path = "/dbnomics/v22/series/IMF/WEO:{}/KEN.X"
    internet.routes[path.format("latest")] = redirect(path.format("2022-10") + "?observations=1")
    internet.routes[path.format("2022-10")] = {"series": {"docs": [series]}}
    found = fetch_series("dbnomics:IMF/WEO:latest/KEN.X", AS_OF, web)
    assert found.history.values == tuple(range(2011, 2022))
    assert found.history.credit == "IMF, through DBnomics"
    assert [note.code for note in found.disclosures] == ["series_copy_is_old"]


@pytest.mark.parametrize(
    ("reply", "stop"),
    [
        ([{"message": [{"key": "Invalid value"}]}], BadInput),
        ([{"total": 0}, None], BadInput),
        (Served("No results", 404), BadInput),
        (Served("<html>Maintenance</html>"), Pause),
        (Served("", 503), Pause),
    ],
)
def test_a_failure_says_what_to_do_and_is_not_kept(internet, new_web, reply, stop):
    internet.routes[BANK_PATH] = reply
    with pytest.raises(stop, match=BANK):
        fetch_series(BANK, AS_OF, new_web())
    internet.routes[BANK_PATH] = bank_reply(2023)
    assert fetch_series(BANK, AS_OF, new_web()).history


@pytest.mark.parametrize(
    "name",
    ["fred:GDP", "ecb:EXR/D.USD+JPY.EUR", "ecb:EXR/D..EUR", "worldbank:../x", "dbnomics:A/B/C?q=1"],
)
def test_only_the_id_of_one_series_is_ever_sent(internet, web, name):
    with pytest.raises(BadInput):
        fetch_series(name, AS_OF, web)
    assert internet.asked == []
