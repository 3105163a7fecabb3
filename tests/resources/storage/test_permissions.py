"""A new home is its owner's alone, unless it was made to be shared."""

import os
import stat

import pytest

from dagster_project.instance import open_instance
from resources.runtime.processes import processes
from resources.storage.home import Home
from tests.assets.scoring.entries import entry


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


def entering(manager):
    with manager:
        pass


FIRST_WRITES = {
    "create": Home.create,
    "store": lambda home: home.store.put(b"A memo"),
    "ledger": lambda home: home.ledger.evaluation.append(entry()),
    "lock": lambda home: entering(home.single_flight("x")),
    "in use": lambda home: entering(home.in_use()),
    "dagster": lambda home: entering(open_instance(home)),
}


@pytest.mark.parametrize("exists", [False, True])
@pytest.mark.parametrize("write", FIRST_WRITES)
def test_whatever_writes_first_makes_it_private(tmp_path, write, exists):
    home = Home(tmp_path / "a" / "home")
    if exists:
        home.root.mkdir(parents=True)
    FIRST_WRITES[write](home)
    assert (mode_of(home.root), mode_of(home.root.parent)) == (0o700, 0o755)


def test_a_command_makes_it_private_though_its_settings_came_first(user):
    user.home.mkdir()
    (user.home / "forecastle.toml").write_text('depth = "quick"\n')
    user.json("clean")
    assert mode_of(user.home) == 0o700


@pytest.mark.parametrize("mode", [0o755, 0o750, 0o2775])
def test_an_existing_home_is_left_as_its_owner_set_it(tmp_path, mode):
    home = Home(tmp_path / "home")
    home.create()
    home.root.chmod(mode)
    for write in ("create", "store", "ledger", "in use"):
        FIRST_WRITES[write](home)
    assert mode_of(home.root) == mode


@pytest.mark.parametrize("mode", [0o2770, 0o2775])
def test_a_folder_made_for_a_group_stays_the_groups(tmp_path, mode):
    os.umask(0o007)
    home = Home(tmp_path / "shared")
    home.root.mkdir()
    home.root.chmod(mode)
    for write in FIRST_WRITES.values():
        write(home)
    assert mode_of(home.root) == 0o2770
    assert all(mode_of(path) & stat.S_IRGRP for path in home.root.rglob("*"))


def test_in_a_folder_with_other_uses_only_our_own_folders_are_closed(tmp_path):
    home = Home(tmp_path / "project")
    home.root.mkdir()
    (home.root / "README").touch()
    for write in FIRST_WRITES.values():
        write(home)
    assert mode_of(home.root) == 0o755
    assert {mode_of(home.root / name) for name in ("keys", "store", "ledger", "dagster")} == {0o700}


def test_temporary_folders_are_private(tmp_path):
    with processes() as children, Home(tmp_path / "home").staging.draft(tmp_path / "a") as draft:
        draft.touch()
        assert (mode_of(children.folder), mode_of(draft.parent)) == (0o700, 0o700)
