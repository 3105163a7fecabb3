import random
from datetime import date, datetime, timedelta

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from resources.series.files import read_series
from resources.series.numbers import read_numbers
from resources.text.date_ranges import month_range
from schemas.stops import BadInput
from tests.support import shared

AS_OF = date(2024, 2, 15)
MONTHS = [date(2022 + n // 12, n % 12 + 1, 1) for n in range(30)]
VALUES = [1200.25 + 10 * n for n in range(30)]
KNOWN = 25  # February 2024 had not ended
ENDS = tuple(month_range(day.year, day.month, 1).last for day in MONTHS)
PADDED = [*VALUES, *["***"] * 6]
NAMES = [f"{day:%b}" for day in MONTHS[:12]]


@pytest.fixture
def read(tmp_path):
    def read(text, column=None, as_of=AS_OF, name="series.csv", encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding=encoding)
        return read_series(tmp_path / name, column, as_of)

    return read


def rows(form, step=1):
    pairs = list(zip(MONTHS, VALUES, ENDS, strict=True))[::step]
    return "".join(form.format(d=day, v=value, end=end) + "\n" for day, value, end in pairs)


def across(form, cells):
    return ",".join(form.format(cell) for cell in cells)


def continental(text):
    return text.translate(str.maketrans(",.", ".,"))


LAYOUTS = {
    "no header": rows("{d},{v}"),
    "newest first": "Date,Rate,\n" + rows("{d},{v},", -1),
    "titles and notes": "Prices\nSource:,Us\nUpdated,2024-08-01\n\nMonth,Rate\n"
    + rows("{d:%b %Y},{v}")
    + "Total,99999\n\n1) Revised in 2023\n",
    "comments": "# Means, by month\n# Contact: a, b, c\nyear,month,decimal date,mean\n"
    + rows("{d:%Y},{d.month},{d:%Y}.5,{v}"),
    "three columns": "Year, Month, Day, Rate\nYYYY, MM, DD, km\n" + rows("{d:%Y, %m, %d}, {v}"),
    "year once": "Year,Month,Rate\n" + rows("{d:%Y,%B},{v}").replace("2023,Ju", ",Ju"),
    "BLS": "Series ID,Year,Period,Label,Value\n"
    + rows("X1,{d:%Y},M{d:%m},{d:%Y %b},{v}")
    + "X1,2022,M13,2022 Annual,5\n",
    "years among months": "Title,Rate\nUnit,%\nRelease date,14-08-2024\n2022,1\n2022 Q1,2\n"
    + rows("{d:%Y %b},{v}").upper(),
    "months as columns": f"Means\nYear,{across('{}', NAMES)},Annual\n"
    + "".join(f"{2022 + n},{across('{}', PADDED[12 * n :][:12])},1\n" for n in range(3)),
    "dates as columns": f"Name,{across('{:%YM%m}', MONTHS)}\nRate,{across('{}', VALUES)}\n",
    "Eurostat": f"unit,geo,{across('{:%Y-%m} ', MONTHS)}\nPC,DE,{across('{} p', VALUES)}\n".replace(
        ",", "\t"
    ),
    "SDMX": "KEY,TIME_PERIOD,OBS_VALUE,DECIMALS\n" + rows("A.B,{d:%Y-%m},{v},2"),
    "two date columns": "realtime_start,date,value\n" + rows("2024-01-05,{d},{v}"),
    "release dates": "Released,Month,Rate\n" + rows("{d:%Y-%m}-20,{d:%Y-%m},{v}"),
    "row numbers": ",date,value\n" + rows("{d.month},{d},{v}"),
    "decimal commas": "Datum;Wert\n" + continental(rows("{d:%d,%m,%Y};{v:,}")),
    "spaces in numbers": "Date\tCours\n" + rows("{d}\t{v:,} €").replace(",", "\u202f"),
    "dollars": "Date,Close\n" + rows('{d.month}/1/{d:%Y},"${v:,}"'),
    "day first": "Date,Close\n" + rows("{d:%d/%m/%Y},{v}"),
    "month ends": "Date,Close\n" + rows("{end:%d-%b-%y},{v}%"),
    "mid-month": "Date,Close\n" + rows("{d:%Y%m}15,{v}"),
    "compact": "Date,Close\n" + rows("{d:%Y%m},{v}"),
    "short years": "Date,Close\n" + rows("{d:%b-%y},{v}"),
    "footnotes": "Date,Close\n" + rows("{d:%Y-%m} [1],{v}¹"),
    "aligned": "year month mean\n" + rows("{d:%Y   %m}   {v}"),
    "full width": "日期,价格\n" + rows("{d.year}年{d.month}月,{v}").replace("0.25", "０．２５"),
    "serial days": "Date,Rate\n"
    + "".join(
        f"{(d - date(1899, 12, 30)).days},{v}\n" for d, v in zip(MONTHS, VALUES, strict=True)
    ),
    "a note of two lines": "Date,Note,Rate\n" + rows('{d},"One\nand two",{v}'),
    "repeated rows": "Date,Rate\n" + rows("{d},{v}") * 2,
    "missing values": "Date,Rate\n2021-09-01,.\n2021-10-01,-99.99\n2021-11-01,#N/A\n2021-12-01,\n"
    + rows("{d},{v}"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_history(read, layout):
    history = read(LAYOUTS[layout])
    assert (history.frequency, history.days) == ("monthly", ENDS[:KNOWN])
    assert list(history.values) == VALUES[:KNOWN]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(read, encoding):
    history = read(
        "Date;Wheat (€/t)\n" + rows("{d};{v}"),
        encoding=encoding,
    )
    assert (history.name, history.unit) == ("Wheat (€/t)", "€/t")


def test_a_workbook_with_a_sheet_of_notes(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About", "Our prices"])
    sheet = book.create_sheet("Data")
    for row in [
        ("Date", "Price"),
        *zip(map(datetime.fromordinal, map(date.toordinal, MONTHS)), VALUES, strict=True),
    ]:
        sheet.append(row)
    for day, value in sheet.iter_rows(min_row=2):
        day.number_format, value.number_format = "mmm-yy", "#,##0.00"
    book.save(tmp_path / "prices.xlsx")
    history = read_series(tmp_path / "prices.xlsx", as_of=AS_OF)
    assert (history.name, history.days) == ("Price", ENDS[:KNOWN])
    assert list(history.values) == VALUES[:KNOWN]


def test_the_world_banks_download_is_chosen_from_by_country(read):
    years = range(2015, 2025)
    text = '"Data Source","WDI",\n\n"Last Updated Date","2025-07-01",\n\n'
    text += f"Country Name,Country Code,Indicator Name,{across('{}', years)},\n"
    text += f"Kenya,KEN,GDP growth,{across('{}.5', range(10))},\n"
    text += f"Chad,TCD,GDP growth,,{across('{}', range(2001, 2010))},\n"
    with pytest.raises(BadInput, match=r"holds 2 series: Kenya.*; Chad"):
        read(text)
    history = read(text, "ken")
    assert (history.name, history.days[-1]) == ("Kenya, GDP growth", date(2023, 12, 31))
    assert history.values[-1] == 8.5
    assert read(text, "Chad").values[0] == 2001


def test_tables_side_by_side_keep_their_own_dates(read):
    text = "Date,A,Date,B\n" + "".join(f"{2000 + n},1.{n},{2010 + n},2.{n}\n" for n in range(9))
    text += ",,2019,3\n"
    assert (read(text, "A").days[-1].year, read(text, "B").days[-1].year) == (2008, 2019)


def test_values_that_look_like_years_are_values(read):
    text = "Gold,Year\n" + "".join(f"{1900 + n},{2010 + n}\n" for n in range(9))
    assert read(text).values[-1] == 1908


def weeks(first):
    return [first + timedelta(weeks=n) for n in range(9)]


QUARTERS = [(2022 + n // 4, n % 4 + 1) for n in range(10)]


@pytest.mark.parametrize(
    ("heading", "labels", "frequency", "last"),
    [
        ("Date", [f"{y}-Q{q}" for y, q in QUARTERS], "quarterly", "2023-12-31"),
        ("Date", [f"Q{q} {y}" for y, q in QUARTERS], "quarterly", "2023-12-31"),
        ("Date", [f"{q}Q{y % 100}" for y, q in QUARTERS], "quarterly", "2023-12-31"),
        ("Date", [date(y, 3 * q - 2, 1) for y, q in QUARTERS], "quarterly", "2023-12-31"),
        ("Date", [date(y, 3 * q, 1) for y, q in QUARTERS], "quarterly", "2023-12-31"),
        ("Date", [ENDS[n] for n in range(0, 30, 3)], "quarterly", "2024-01-31"),  # a fiscal year
        ("Year,Quarter", [f"{y},{q}" for y, q in QUARTERS], "quarterly", "2023-12-31"),
        ("Year,Period", [f"{y},{q}" for y, q in QUARTERS], "quarterly", "2023-12-31"),
        ("Year", range(2015, 2026), "yearly", "2023-12-31"),
        ("Date", [date(y, 1, 1) for y in range(2015, 2026)], "yearly", "2023-12-31"),
        ("Date", [date(y, 6, 30) for y in range(2015, 2026)], "yearly", "2023-06-30"),
        ("Date", weeks(date(2024, 1, 6)), "weekly", "2024-02-10"),
        ("Date", weeks(date(2024, 1, 1)), "weekly", "2024-02-05"),  # Mondays
        ("Week starting", weeks(date(2024, 1, 7)), "weekly", "2024-02-10"),
        ("Week", [f"2024-W{n:02}" for n in range(1, 10)], "weekly", "2024-02-11"),
    ],
)
def test_a_period_counts_once_it_has_ended(read, heading, labels, frequency, last):
    history = read(f"{heading},Rate\n" + "".join(f"{label},1.5\n" for label in labels))
    assert (history.frequency, str(history.days[-1])) == (frequency, last)


@pytest.mark.parametrize("seed", range(20))
def test_later_rows_decide_nothing(read, seed):
    pick = random.Random(seed)

    def junk():
        day = date(2025, 1, 1) + timedelta(pick.randrange(900))
        form = pick.choice(["{}", "{:%m/%d/%Y}", "{:%Y-%m}", "{:%Y}"])
        return f"{form.format(day)}," + "".join(pick.choices(',;"$%.- x19', k=pick.randrange(9)))

    known = rows('{d:%d/%m/%Y},"{v:,}"').splitlines()[:KNOWN]
    later = ["01/02/2024,1,2,3", *(junk() for _ in range(4 * seed))]
    order = -1 if seed % 2 else 1
    one, other = ("\n".join(["Date,Rate", *lines[::order]]) for lines in (known, known + later))
    assert read(one) == read(other)


@given(
    st.lists(st.integers(-(10**10), 10**10), min_size=1, max_size=6),
    st.sampled_from([",.", ".,", " ,", "'."]),
)
@settings(max_examples=60)
def test_numbers_survive_each_way_of_writing_them(cents, marks):
    numbers = [n / 100 for n in cents if not str(abs(n)).startswith("999")]
    cells = [("", f"{n:,.2f}".translate(str.maketrans(",.", marks))) for n in numbers]
    assert read_numbers(cells, ["."]) == (numbers, None)


def days(form, count=12):
    return "".join(form.format(d=date(2024, 1, n + 1), n=n + 100) + "\n" for n in range(count))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Date,Open,Close\n" + rows("{d},{v},1"), "holds 2 series: Open; Close"),
        (
            "Date,Rate\n" + rows("{d},{v}") + "2023-05-01,7\n",
            "two values.*2023-05-31: 1360.25 and 7",
        ),
        ("Date,Rate\n" + days("{d:%d/%m}/2023,1"), "could have the day or the month first"),
        ("Date;Rate\n" + days("{d};1.{n}"), "1.100, whose “.” may mark decimals or thousands"),
        ("Date,Rate\n" + days("{d},1,{n}"), "more cells for 2024-01-01"),
        ("Date,Rate\n" + days("{d},1.5") + '2024-01-13,"1,5"', "different decimal marks"),
        ("Date,Rate\n" + days("{d},900K") + "2024-01-13,1.1M", "one unit"),
        ("Date,Rate\n" + days("{d},1") + "2024-01-13,1 to 2", "not a number"),
        ("Date,Rate\n" + days("{d},1") + "2024-01-33,2", "'2024-01-33', which is not a date"),
        ("Date,Rate\n" + days("{d},1", 4), "too few values"),
        ("Date,Rate\n" + rows("{d},{v}", 2), "typically 61 days apart"),
        ("Date,Rate\n2025-01-01,1\n2025-01-02,1", "no value dated by 2024-02-15"),
        ("Name,Rate\nA,1\nB,2", "no column of dates"),
        (",,\n,,\n", "no column of dates"),
    ],
)
def test_what_cannot_be_read_one_way_is_refused_with_its_cause(read, text, cause):
    with pytest.raises(BadInput, match=f"^series.csv .*{cause}"):
        read(text)


def test_a_marking_in_the_name_or_a_note_makes_it_private(read):
    plain = "Date,Rate\n" + rows("{d},{v}")
    assert not read(plain).is_private
    assert read(plain, name="sales-confidential.csv").is_private
    for marked in (f"Internal use only\n{plain}", f"{plain}Confidential\n"):
        assert read(marked).is_private
    assert read("Confidential\n" + LAYOUTS["dates as columns"]).is_private


@pytest.mark.parametrize(
    ("name", "column", "unit", "last"),
    [
        ("GLB.Ts+dSST.csv", None, None, ("2022-07-31", 0.9)),
        ("h15-m.csv", None, "Percent Per Year", ("2024-08-31", 3.87)),
        ("eurofxref-hist.csv", "usd", None, ("2024-09-16", 1.1126)),
        ("N_seaice_extent_daily_v4.0.csv", "Extent", "10^6 sq km", ("2024-09-16", 4.289)),
    ],
)
def test_files_as_published(name, column, unit, last):
    history = read_series(shared("series/as-published") / name, column, date(2024, 9, 16))
    assert (history.unit, (str(history.days[-1]), history.values[-1])) == (unit, last)
