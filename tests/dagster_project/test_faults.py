"""Each fault ends in recovery or a clear message, and nothing sealed is lost."""

import errno
import os
import resource
import zipfile

import psutil
import pytest

from resources.graph.contents import Graph
from resources.storage.home import Home
from resources.storage.key_folder import KeyFolder
from schemas.priors import Priors
from tests.support import KEY

MEMORY_CAP = 1 << 30


@pytest.mark.parametrize("writes", [0, 4, 9])
def test_a_disk_that_fills_up_pauses_the_run(returning_user, monkeypatch, writes):
    user, room, fsync = returning_user, iter(range(writes)), os.fsync

    def fill(descriptor):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        fsync(descriptor)

    with monkeypatch.context() as full:
        full.setattr(os, "fsync", fill)
        assert "disk is full" in str(user.json("run", KEY, "--no-simulation", exit_code=4))
    assert len(user.packs()) == 1
    assert user.json("run", KEY, "--no-simulation")["state"] == "sealed"
    assert all(user.json("verify", pack)["verified"] for pack in user.packs())
    assert [row.revision for row in Home(user.home).ledger.evaluation.rows()] == [1, 2]


def test_a_ledger_row_that_was_torn_is_written_again(returning_user):
    ledger = Home(returning_user.home).ledger.evaluation
    (row,) = ledger.rows()
    ledger.path.write_bytes(ledger.path.read_bytes()[:-40])
    assert returning_user.json("run", KEY)["built"] == ["ledger_entry"]
    assert ledger.rows() == (row,)


def test_priors_whose_object_is_lost_are_pinned_again(returning_user):
    key_folder = KeyFolder(Home(returning_user.home), KEY)
    key_folder.pin(Priors(history="0" * 64))
    assert returning_user.json("run", KEY)["state"] == "sealed"
    assert key_folder.priors().history is None


def test_a_damaged_key_is_listed_as_failed_beside_the_others(returning_user):
    damaged = KeyFolder(Home(returning_user.home), "other@2023-08-31").path / "registration.json"
    damaged.parent.mkdir()
    damaged.write_text('{"quest')
    listed = {found["key"]: found for found in returning_user.json("status")}
    assert listed[KEY]["state"] == "sealed"
    assert listed["other@2023-08-31"]["state"] == "failed"
    assert listed["other@2023-08-31"]["cause"] == f"{damaged} is damaged."


def test_falkordb_killed_at_work_pauses_the_run(returning_user, monkeypatch):
    user, add = returning_user, Graph.add

    def kill_the_server(graph, *contents):
        for child in psutil.Process().children():
            if "redis" in child.name():
                child.kill()
        add(graph, *contents)

    for saved in Home(user.home).graphs.iterdir():
        saved.unlink()
    with monkeypatch.context() as dying:
        dying.setattr(Graph, "add", kill_the_server)
        assert "FalkorDB stopped answering" in user.json("run", KEY, exit_code=4)["cause"]
    assert user.json("run", KEY)["pack"] == str(user.packs()[0])


def huge_document(folder):
    with (folder / "huge.txt").open("wb") as file:
        file.truncate(8 << 30)
    return "Will it pass?", "--docs", folder / "huge.txt"


def swelling_document(folder):
    with (
        zipfile.ZipFile(folder / "bomb.docx", "w", zipfile.ZIP_DEFLATED) as archive,
        archive.open("word/document.xml", "w") as part,
    ):
        for _ in range(60):
            part.write(b" " * 1_000_000)
    return "Will it pass?", "--docs", folder / "bomb.docx"


def many_documents(folder):
    (folder / "many").mkdir()
    for number in range(5_001):
        (folder / "many" / f"{number}.txt").touch()
    return "Will it pass?", "--docs", folder / "many"


def many_questions(name, opening, entry):
    def write(folder):
        (folder / name).write_text(opening + entry * (45_000_000 // len(entry)))
        return "--file", folder / name

    return write


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (huge_document, "50 MB"),
        (swelling_document, "50 MB"),
        (many_documents, "5,000"),
        (many_questions("q.csv", "question\n", "a\n"), "50,000"),
        (many_questions("q.yaml", "", "- question: a\n"), "50,000"),
        (many_questions("q.json", "[", "{},"), "50,000"),
        (many_questions("q.jsonl", "", "{}\n"), "50,000"),
        (lambda _: ("Which?", *(f"--option={n}" for n in range(201))), "200"),
        (lambda _: ("Will it pass?", "--actors", "201"), "200"),
        (lambda _: ("Will it pass?", "--rounds", "1000000000"), "200"),
    ],
)
def test_input_past_a_limit_is_refused_within_a_memory_cap(user, make, limit):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))

    result = user.run("forecastle", "ask", *make(user.folder), preexec_fn=cap)
    assert result.returncode == 2
    assert limit in result.stderr
    assert not Home(user.home).key_names()
