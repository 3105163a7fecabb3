import ast
import json
import re
import tarfile

import pytest

from assets.publication.layout.wording import Wording
from assets.publication.stored_disclosures import disclosures_in, with_code
from resources.storage.pack_files import PackFiles
from resources.text.languages import has_chinese
from schemas.base import Artifact, Disclosure
from schemas.disclosures import catalogue, disclosure, formats_in, joined
from schemas.gates import disclosed_check
from tests.support import ROOT

SOURCE = [
    ast.parse(path.read_text())
    for folder in ("assets", "resources", "schemas")
    for path in (ROOT / folder).rglob("*.py")
]
NODES = [node for tree in SOURCE for node in ast.walk(tree)]
SHORT = (
    disclosure("too_few_sources", found=2, wanted=8),
    disclosure("too_few_publishers", found=1, wanted=4),
)
NARROW = disclosure("evidence_narrow", depth="deep", shortfalls=SHORT)


def sample(code, text="marker"):
    values = {"": text, "term": "research", "list": SHORT}
    values["sentences"] = (NARROW, disclosure("one_publisher"))
    formats = formats_in(catalogue()[code].en)
    return disclosure(code, **{name: values.get(form, 1200) for name, form in formats.items()})


def test_every_call_names_a_code_of_the_catalogue_and_gives_its_parameters():
    calls = [
        (node.args[0].value, {keyword.arg for keyword in node.keywords})
        for node in NODES
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "disclosure"
        if isinstance(node.args[0], ast.Constant)
    ]
    assert len(calls) > 50
    assert calls == [(code, set(formats_in(catalogue()[code].en))) for code, _ in calls]


def test_every_code_is_used():
    """This also finds a code that is misspelt where it is passed in a variable."""
    used = {node.value for node in NODES if isinstance(node, ast.Constant)}
    summaries = {entry.summary for entry in catalogue().values()} - {None}
    retired = {code for code, entry in catalogue().items() if entry.is_retired}
    assert catalogue().keys() - used == summaries | retired


@pytest.mark.parametrize("code", catalogue())
def test_a_code_has_both_languages_and_is_recovered_from_its_text(code):
    entry, note = catalogue()[code], sample(code)
    assert formats_in(entry.en).keys() == formats_in(entry.zh).keys()
    assert has_chinese(Wording("zh").note(note))
    assert Disclosure.model_validate_json(note.to_bytes()) == note
    assert with_code(Disclosure(kind=note.kind, text=note.text)) == note
    assert entry.client in ("same", "summary", "count", "ledger")
    assert entry.client != "summary" or not formats_in(catalogue()[entry.summary].en)


def test_a_key_question_is_the_only_free_text_that_a_client_may_be_given():
    passed = {code: entry for code, entry in catalogue().items() if entry.client == "same"}
    assert [c for c, entry in passed.items() if "" in formats_in(entry.en).values()] == [
        "evidence_thin"
    ]


def test_a_gates_warning_is_one_note_in_either_language():
    both = joined(NARROW, disclosure("one_publisher"))
    assert both.text == (
        "The evidence is narrow for deep research: 2 sources, short of 8; 1 publisher, short of 4. "
        "No outside view checks it."
    )
    assert not re.search("[a-z]", Wording("zh").note(both))
    thin = [disclosure("evidence_thin", question=f"Why {n}?") for n in range(5)]
    warned = disclosed_check("key questions", thin, "Add documents.", blocks=False)
    assert warned.detail.endswith("“Why 2?” And 2 more.")
    assert with_code(Disclosure(kind="gap", text=warned.detail)) == warned.note
    assert "“为何？”" in Wording("zh", {"Why 1?": "为何？"}).note(warned.note)


def test_a_record_stored_without_codes_keeps_its_bytes():
    old = {"format_version": 1, "disclosures": [{"kind": "gap", "text": "Unknown words."}]}
    stored = json.dumps(old, indent=2).encode() + b"\n"
    artifact = Artifact.model_validate_json(stored)
    assert artifact.to_bytes() == stored
    assert Wording("zh").note(with_code(artifact.disclosures[0])) == "Unknown words."


def test_every_disclosure_of_the_first_releases_packs_gets_its_code():
    with tarfile.open(ROOT / "tests/promises/home-format-1.tar.xz") as tar:
        names = [name for name in tar.getnames() if name.endswith("disclosures.jsonl")]
        packs = [PackFiles({"disclosures.jsonl": tar.extractfile(n).read()}) for n in names]
    stored = [note for files in packs for note in files.rows("disclosures.jsonl", Disclosure)]
    read = [note for files in packs for note in disclosures_in(files)]
    assert stored and not any(note.code for note in stored)
    assert all(note.code for note in read)
    assert [(n.kind, n.text) for n in read] == [(n.kind, n.text) for n in stored]


def test_an_earlier_wording_is_recovered():
    old = Disclosure(kind="gap", text="The date of 1 source was assumed, with --assume-date.")
    assert with_code(old) == disclosure("date_assumed", sources=1)
