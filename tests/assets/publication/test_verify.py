import json
import random
import re
import shutil
from datetime import UTC, datetime

import pytest

from assets.publication.client.files import client_files, seal_for_client
from assets.publication.client.restrictions import Restrictions
from assets.publication.exports.destination import write_whole
from assets.publication.receipts import read_receipt, seal_files
from assets.publication.verification import open_verified, verify_pack
from tests.support import KEY


def files_of(pack):
    return {
        path.relative_to(pack).as_posix(): path
        for path in sorted(pack.rglob("*"))
        if path.is_file()
    }


def test_a_copy_verifies_with_no_home(user, pack):
    result = user.json("verify", pack)
    assert (result["verified"], result["key"], result["revision"]) == (True, KEY, 1)
    assert not user.home.exists()


def test_a_changed_byte_in_any_file_is_named(pack):
    chance = random.Random(0)
    for name, path in files_of(pack).items():
        original = path.read_bytes()
        size = len(original)
        for position in {0, size - 1, *chance.choices(range(size), k=3)} if size else ():
            changed = bytearray(original)
            changed[position] ^= 1 << chance.randrange(7)
            path.write_bytes(changed)
            assert verify_pack(pack).problems == [f"{name} was changed."]
        path.write_bytes(original)


def test_any_removed_file_is_named(pack):
    for name, path in files_of(pack).items():
        original = path.read_bytes()
        path.unlink()
        assert verify_pack(pack).problems == [f"{name} was removed."]
        path.write_bytes(original)


def test_an_added_file_fails_with_exit_3(user, pack):
    (pack / "sources" / ".extra").touch()
    result = user.cli("verify", pack)
    assert result.exit_code == 3
    assert "sources/.extra was added." in result.stdout


def test_a_link_cannot_stand_for_a_sealed_file(pack, tmp_path):
    shutil.move(pack / "report.md", tmp_path / "outside.md")
    (pack / "report.md").symlink_to(tmp_path / "outside.md")
    assert verify_pack(pack).problems == ["report.md was changed."]


@pytest.mark.parametrize(
    ("name", "old", "new", "problem"),
    [
        ("evidence.jsonl", "Microsoft", "Macrosoft", "not an exact quote"),
        ("forecast.json", '"probability": 0.', '"probability": 0.0', "do not sum to one"),
        ("forecast.json", '"probability": 0.', '"probability": 7.', "breaks its schema"),
        ("report.md", "[claim:clm_", "[claim:clm_0", "not an accepted claim"),
        ("question.json", '"2023-08-31"', '"2023-08-01"', "later than the as-of date"),
        ("run_manifest.json", '"started_at": "2', '"started_at": "x', "breaks its schema"),
        ("audits/publication-audit.json", '"pass"', '"fail"', "records a failed check"),
    ],
)
def test_recomputed_hashes_do_not_hide_false_content(pack, name, old, new, problem):
    assert problem in problems_after(pack, {name: lambda text: text.replace(old, new)})


def problems_after(pack, edits):
    """Edits files by name, and seals the pack again."""
    receipt = read_receipt(pack)
    files = {path: (pack / path).read_bytes() for path in receipt.files}
    for name, edit in edits.items():
        before, files[name] = files[name], edit(files[name].decode()).encode()
        assert files[name] != before
    terms = (receipt.content_digest, datetime.now(UTC), receipt.kind, receipt.excerpt_of)
    for path, data in seal_files(files, KEY, 1, *terms).items():
        (pack / path).write_bytes(data)
    return " ".join(verify_pack(pack).problems)


def once(pattern, replacement):
    return lambda text: re.sub(pattern, replacement, text, count=1)


def with_the_odds_swapped(text):
    """The file still agrees with itself in every way."""
    forecast = json.loads(text)
    yes, no = forecast["scenarios"]
    terms = ("name", "resolution_criteria")
    forecast["scenarios"] = [no | {t: yes[t] for t in terms}, yes | {t: no[t] for t in terms}]
    forecast["binary_forecasts"][0]["probability"] = no["probability"]
    for draw in forecast["draws"]:
        draw["probabilities"].reverse()
    return json.dumps(forecast)


IN_A_SENTENCE = once(r"( wrote: “)", r"\1Nobody thinks that ")
CONTRADICTIONS = {
    "does not have": {"forecast.json": with_the_odds_swapped},
    "dates are not those in forecast": {"report.md": once("31 August", "1 August")},
    "not those in question.json": {"question.json": once("Microsoft", "Sony")},
    "not that of its draws": {"forecast.json": once(r'("highest_draw": )[\d.]+', r"\g<1>0.001")},
    "100% under Probability": {
        "report.md": once(r"\| yes \| \d+%", "| yes | 100%"),
        "report.html": once(r"(<td>yes</td>\s*<td>)\d+%", r"\g<1>100%"),
    },
    "report.html differs": {"report.html": once(r"(<td>yes</td>\s*<td>)\d+%", r"\g<1>100%")},
    "differs from report.md at": {"report.html": once("</main>", "<p>It is certain.</p></main>")},
    "does not show the passage": {"report.html": once("<mark>", "<mark>It is false that ")},
    "as its source has it": {"report.html": once(r'(class="who">.*?<b>)', r"\1Sony on ")},
    "other citations or links": {"report.html": once(r'(<a href=")#', r"\1https://x.example/#")},
    "not as it was written": {"report.md": IN_A_SENTENCE, "report.html": IN_A_SENTENCE},
    "chart's probabilities": {"charts/scenarios-en.svg": once(r'(bold">)\d+%', r"\g<1>100%")},
}


@pytest.mark.parametrize("problem", CONTRADICTIONS)
@pytest.mark.parametrize("is_for_client", [False, True])
def test_a_pack_that_contradicts_itself_fails(pack, problem, is_for_client):
    if is_for_client:
        whole, receipt = open_verified(pack)
        files = seal_for_client(client_files(whole, Restrictions()), receipt)
        write_whole(pack := pack.with_name("client"), files)
    assert problem in problems_after(pack, CONTRADICTIONS[problem])
