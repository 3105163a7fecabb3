"""A ledger skips only a torn last line, and names any other that is no row."""

from codecs import BOM_UTF8

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resources.storage.home import Home
from resources.storage.journal import TAIL_BYTES, DamagedLedger, Journal
from resources.storage.key_folder import KeyFolder
from schemas.ledgers import Decision
from schemas.research import Withdrawal
from tests.support import KEY

ROWS = tuple(Decision(subject=f"src_{n}", status="struck", reason="Stale 旧") for n in range(3))
LINES = [row.model_dump_json().encode() for row in ROWS]


def journal_of(folder, data):
    (folder / "decisions.jsonl").write_bytes(data)
    return Journal(folder / "decisions.jsonl", Decision)


@given(reason=st.text(min_size=1), cut=st.data(), before=st.integers(0, 2))
def test_a_row_torn_anywhere_is_skipped_and_spoils_no_later_one(
    tmp_path_factory, reason, cut, before
):
    row = Withdrawal(source_ids=("src_1",), texts=("0" * 64,), reason=reason)
    line = row.model_dump_json().encode()
    torn = line[: cut.draw(st.integers(1, len(line) - 1))]
    journal = Journal(tmp_path_factory.mktemp("torn") / "withdrawals.jsonl", Withdrawal)
    journal.path.write_bytes((b"\n" + line) * before + b"\n" + torn)
    assert journal.rows() == (row,) * before
    journal.append(row)
    assert journal.path.read_bytes() == (b"\n" + line) * (before + 1)
    assert journal.torn.read_bytes() == torn.strip() + b"\n"


@pytest.mark.parametrize(
    "tail", [b"\0" * 90, b'\n{"sub\0\0\0', b'\n{"reason": "' + b"x" * 3 * TAIL_BYTES], ids=len
)
def test_what_a_power_cut_leaves_is_torn_too(tmp_path, tail):
    journal = journal_of(tmp_path, LINES[0] + tail)
    assert journal.rows() == ROWS[:1]
    journal.append(*ROWS[1:])
    assert journal.rows() == ROWS


@pytest.mark.parametrize("place", [0, 1, 2])
@pytest.mark.parametrize(
    "spoil",
    [
        lambda line: line[1:],
        lambda line: line + b"x",
        lambda line: line + line,
        lambda line: line.replace(b",", b"", 1),
        lambda line: line.replace(b"struck", b"stuck"),
        lambda line: line.replace(b"Stale", b"\xff"),
        lambda line: b"\0\0" + line[2:],
        lambda line: b"<<<<<<< HEAD",
        lambda line: b"[",
    ],
)
def test_a_damaged_line_is_named_wherever_it_is_and_stays_so(tmp_path, place, spoil):
    data = b"\n".join([b"", *LINES[:place], spoil(LINES[place]), *LINES[place + 1 :]])
    journal = journal_of(tmp_path, data)
    for _ in range(2):
        with pytest.raises(DamagedLedger, match=f"Line {place + 2} of {journal.path} is damaged"):
            journal.rows()
        journal.append(ROWS[0])
    assert journal.path.read_bytes().startswith(data)


def test_an_earlier_releases_torn_line_is_named_with_a_way_on(tmp_path):
    journal = journal_of(tmp_path, b"\n".join([b"", LINES[0], LINES[1][:30], *LINES[1:]]))
    with pytest.raises(DamagedLedger, match=r"Line 3 .* cut off.* move the line to decisions.torn"):
        journal.rows()
    assert journal_of(tmp_path, b"\n".join([b"", *LINES])).rows() == ROWS


@pytest.mark.parametrize("start", [b"", BOM_UTF8, BOM_UTF8 + b"\r\n"])
@pytest.mark.parametrize("between", [b"\n", b"\r\n", b"\r", b" \n\t\n"])
@pytest.mark.parametrize("end", [b"", b"\n", b"\r\n\r\n", b'\r\n{"subj\r\n'])
def test_a_ledger_that_an_editor_saved_gives_the_same_rows(tmp_path, start, between, end):
    journal = journal_of(tmp_path, start + between.join(LINES[:2]) + end)
    assert journal.rows() == ROWS[:2]
    journal.append(ROWS[2])
    assert journal.rows() == ROWS


def test_no_strike_or_withdrawal_lapses_when_its_line_is_damaged(returning_user):
    user, home = returning_user, Home(returning_user.home)
    withdrawal = Withdrawal(source_ids=("src_1",), texts=("0" * 64,), reason="Forged")
    decisions = Journal(KeyFolder(home, KEY).path / "decisions.jsonl", Decision)
    for journal, row in ((decisions, ROWS[0]), (home.ledger.withdrawals, withdrawal)):
        journal.append(row, row)
        journal.path.write_bytes(journal.path.read_bytes().replace(b"}", b"", 1))
        named = f"Line 2 of {journal.path}"
        assert named in str(user.json("run", KEY, exit_code=2))
        assert named in user.json("status")[0]["cause"]
        journal.path.unlink()
    assert len(user.packs()) == 1
