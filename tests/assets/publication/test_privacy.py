"""Nothing that is the analyst's own reaches a client, in any byte of any export."""

import json
import re
import shutil
import zipfile
from datetime import date
from pathlib import Path

import pypdfium2
import pytest

from assets.forecast.public_frame import frame_in_public, is_fit_for_clients
from assets.operations.alerts import send_alerts
from assets.research.ledgers.closures import close_ledgers
from dagster_project import load_forecast
from dagster_project.services.explanations import diff
from dagster_project.services.exports import private_source_ids
from resources.config import load_config
from resources.storage.home import Home
from resources.storage.key_folder import KeyFolder
from resources.storage.pack_files import PackFiles
from schemas.intake import Question
from schemas.ledgers import ClaimReviews, ClaimTriage, Contradictions, Decisions, Review
from schemas.research import Claims, Evidence, SourceLedger, Withdrawal
from schemas.watching import Shift
from tests.internet import Served
from tests.standin import StandIn
from tests.standin.answers import completion, task_of
from tests.standin.server import Response
from tests.support import User, findings_of, read_jsonl

pytestmark = pytest.mark.xdist_group("privacy")

KEY = "dam@2025-03-20"
QUESTION = "Will Torvik Power finish the Lomma dam by 30 September 2025?"
FORMATS = {
    "pdf": [".pdf"],
    "brief": [".pdf", ".md", ".txt"],
    "digest": [".md", ".txt", ".pdf"],
    "docx": [".docx"],
    "csv": [".csv"],
    "client": ["", ".zip"],
}
NOTES = {
    "progress.md": """Title: Lomma dam nears completion
Publisher: Valley Post
Date: 2025-03-02

Torvik Power has poured nine tenths of the concrete for the Lomma dam.

Ingrid Sand, who leads Torvik Power, said that she expects to finish the Lomma dam in August 2025.

Torvik Power will finish the Lomma dam on time if the turbines arrive by 5 May 2025, Holt said.
""",
    "inspector.md": """Title: Inspector questions the Lomma dam
Publisher: River News
Date: 2025-03-10

The Water Inspectorate will decide on 12 June 2025 whether Torvik Power may fill the Lomma dam.

Olav Brekke, the chief inspector, said that cracks could delay the Lomma dam until next year.

Torvik Power cannot finish the Lomma dam by September because of rejectedword in the spillway.
""",
    "privatefilename.md": """CONFIDENTIAL
Title: Board note privatetitle
Author: Zelda Privateauthor
Date: 2025-03-18

I expect that Torvik Power will finish the Lomma dam in July 2025, thanks to privatebody.

Dagny Privateactor Holt said Torvik will finish the Lomma dam if privatesign ends on 3 April 2025.

I think that Torvik Power will pay 77 million to Privatefirm Holdings to finish the Lomma dam.
""",
    "struckfilename.md": """Title: A tip strucktitle
Publisher: Struckpublisher
Date: 2025-03-19

Torvik Power has hidden a flaw in the Lomma dam, and will not finish it once struckbody is known.
""",
    "uncitedfilename.md": """Title: Canteen uncitedtitle
Author: Pat Uncitedauthor
Date: 2024-11-02

The canteen will serve uncitedbody soup on Fridays, and the car park is closed for painting.
""",
    "unreadfilename.pdf": "This is no PDF.",
    "undatedfilename.md": "Torvik Power is building the Lomma dam, says an undatedbody leaflet.",
}
PRIVATE = re.compile(
    r"private(filename|title|author|body|actor|sign|firm)|zelda|dagny|echoed", re.I
)
ANALYSTS_OWN = re.compile(
    r"(struck|uncited|unread|undated)(filename|title|publisher|author|body)|rejectedword|ownreason",
    re.I,
)
FREE_TEXT = {"text", "sign", "title", "name", "criteria", "source", "question", "content"}


def indiscreet(request):
    """A model that lets on, in all that it writes, whenever it has read private text."""

    def marked(value, name=None):
        if isinstance(value, dict):
            return {key: marked(own, key) for key, own in value.items()}
        if isinstance(value, list):
            return [marked(own) for own in value]
        is_free = isinstance(value, str) and (name in FREE_TEXT or str(name).isdigit())
        return f"{value} echoed" if is_free else value

    if not PRIVATE.search(json.dumps(request["messages"])):
        return None
    body = completion(request)
    message = body["choices"][0]["message"]
    for call in message.get("tool_calls", ()):
        arguments = json.loads(call["function"]["arguments"])
        call["function"]["arguments"] = json.dumps(marked(arguments))
    if task_of(request) and message["content"]:
        message["content"] = json.dumps(marked(json.loads(message["content"])))
    return Response(body)


def row_with(word, pack, name):
    return next(row for row in read_jsonl(pack / name) if word in row.get("quote", json.dumps(row)))


@pytest.fixture(scope="module")
def reviewed(tmp_path_factory):
    """Revision 1 uses every note. Revision 2 follows a strike and a rejection."""
    with StandIn() as server:
        server.fault = indiscreet
        user = User(tmp_path_factory.mktemp("reviewed"), server.url)
        (user.folder / "notes").mkdir()
        for name, text in NOTES.items():
            (user.folder / "notes" / name).write_text(text)
        terms = ("--id", "dam", "--as-of", "2025-03-20", "--docs", "notes", "--depth", "quick")
        first = Path(user.json("ask", QUESTION, *terms, "--translate", "--rounds", "1")["pack"])
        user.struck = row_with("strucktitle", first, "sources.jsonl")["source_id"]
        passage = row_with("rejectedword", first, "evidence.jsonl")["evidence_id"]
        claims = [c for c in read_jsonl(first / "claims.jsonl") if passage in c["evidence_ids"]]
        user.rejected = claims[-1]["claim_id"]
        decisions = ("--strike-source", user.struck, "--reject-claim", user.rejected)
        user.json("review", KEY, *decisions, "--reason", "It is ownreason.")
        user.pending = shutil.copytree(user.home, user.folder / "pending")
        user.json("run", KEY)
        user.requests = [exchange.request for exchange in server.exchanges]
    return user


def bytes_and_words(path):
    """All that can be had from an export, as one text."""
    if path.is_dir():
        return " ".join(f"{p.name} {bytes_and_words(p)}" for p in path.iterdir())
    data = path.read_bytes()
    if path.suffix in (".zip", ".docx"):
        with zipfile.ZipFile(path) as archive:
            data += b" ".join(map(archive.read, archive.namelist()))
    text = data.decode(errors="replace")
    if path.suffix == ".pdf":
        document = pypdfium2.PdfDocument(data)
        pages = [page.get_textpage().get_text_range() for page in document]
        text += " ".join([*pages, str(document.get_metadata_dict())]).replace("\ufffe", "")
    return " ".join(text.split())


def every_export(user, name, folder, *options):
    found = {}
    for form, suffixes in FORMATS.items():
        for suffix in suffixes:
            out = folder / f"{form}{suffix}"
            user.json("export", name, "--format", form, "--out", out, *options)
            found[out.name] = bytes_and_words(out)
    return found


def found_in(exports, pattern):
    return {name: found[0] for name, text in exports.items() if (found := pattern.search(text))}


def test_no_marker_is_in_any_byte_of_any_export(reviewed, tmp_path):
    own = bytes_and_words(reviewed.packs(KEY)[-1])
    for marker in ("privatebody", "privatetitle", "Privateauthor", "Privateactor", "echoed"):
        assert marker in own
    for marker in ("rejectedword", "ownreason", "strucktitle", "uncitedtitle", "unreadfilename"):
        assert marker in own
    exports = every_export(reviewed, KEY, tmp_path)
    exports |= {"zh": bytes_and_words(exported(reviewed, "--language", "zh", "--out", "zh.pdf"))}
    assert found_in(exports, PRIVATE) == found_in(exports, ANALYSTS_OWN) == {}
    for name in exports.keys() - {"csv.csv", "zh"}:
        assert "1 private source was also weighed" in exports[name]
        assert "Lomma dam" in exports[name]
    for name in ("pdf.pdf", "brief.pdf", "brief.md", "client"):
        assert "The analyst set aside 1 claim." in exports[name]
        assert "The analyst set aside 1 source." in exports[name]
    assert " wrote: " in exports["brief.md"]  # the model's own prose, and no mere quotations
    assert reviewed.json("verify", tmp_path / "client")["verified"]
    assert load_forecast(tmp_path / "client").scenarios == (
        load_forecast(reviewed.packs(KEY)[-1]).scenarios
    )
    assert reviewed.json("why", tmp_path / "client")["claims"]


def exported(user, *options):
    return Path(user.json("export", KEY, *options)["out"])


def test_a_private_source_informs_the_number_and_is_marked_for_the_analyst(reviewed):
    draws = [json.dumps(r) for r in reviewed.requests if task_of(r) == "Estimate"]
    assert draws and all("privatebody" in draw for draw in draws)
    pack = reviewed.packs(KEY)[-1]
    report = (pack / "report.md").read_text()
    assert "**1 private source was weighed, and this copy shows it.**" in report
    assert re.search(r"(?m)^- Board note privatetitle .* · \*\*Private\*\*$", report)
    sections = [part for part in report.split("\n### ") if "privatebody" in part]
    assert sections and all(re.search("(?i)private( |\\*)", part) for part in sections)
    assert 'class="cite private"' in (pack / "report.html").read_text()


def test_no_writer_sees_public_and_private_claims_together(reviewed):
    writers = ("Reading", "Argument", "Mended", "Paragraph", "Translated", "Leans")
    prompts = [json.dumps(r["messages"]) for r in reviewed.requests if task_of(r) in writers]
    private = [prompt for prompt in prompts if PRIVATE.search(prompt)]
    assert 0 < len(private) < len(prompts)
    assert not any("Valley Post" in prompt or "River News" in prompt for prompt in private)


def test_private_sources_can_be_let_out_but_nothing_else(reviewed, tmp_path):
    exports = every_export(reviewed, KEY, tmp_path, "--include-private")
    assert "privatebody" in exports["pdf.pdf"] and "privatebody" in exports["client"]
    assert "this copy shows it" in exports["brief.md"]
    assert found_in(exports, ANALYSTS_OWN) == {}
    assert reviewed.json("verify", tmp_path / "client")["verified"]


def test_a_preview_lists_just_what_the_export_has_and_writes_nothing(reviewed, tmp_path):
    asked = ("export", KEY, "--format", "client", "--out", tmp_path / "client")
    preview = reviewed.json(*asked, "--preview")["preview"]
    listing = reviewed.cli(*asked, "--preview").stdout
    assert not list(tmp_path.iterdir())
    assert "Lomma dam nears completion" in listing and "1 private source" in listing
    assert not PRIVATE.search(listing)
    assert "PRIVATE source" in reviewed.cli(*asked, "--preview", "--include-private").stdout
    reviewed.json(*asked)
    client = tmp_path / "client"
    files = {path.relative_to(client).as_posix() for path in client.rglob("*") if path.is_file()}
    assert set(preview["files"]) == files
    assert not files & {"usage.json", "provenance.json", "receipts.jsonl", "left-out.json"}
    assert {quote for source in preview["sources"] for quote in source["passages"]} == {
        passage["quote"] for passage in read_jsonl(client / "evidence.jsonl")
    }
    cited = "".join(path.read_text() for path in client.glob("report*.md"))
    assert all(claim["claim_id"] in cited for claim in read_jsonl(client / "claims.jsonl"))


def test_a_pending_decision_stops_an_export_and_force_still_keeps_its_text_home(
    reviewed, user, tmp_path
):
    shutil.copytree(reviewed.pending, user.home)
    refusal = user.json("export", KEY, "--format", "csv", exit_code=3)
    assert reviewed.struck in refusal["error"] and reviewed.rejected in refusal["error"]
    assert f"forecastle run {KEY}" in refusal["next_action"]
    assert user.json("export", KEY, "--preview")["pending"]
    assert "struckbody" in (user.packs(KEY)[0] / "report.md").read_text()
    exports = every_export(user, KEY, tmp_path / "out", "--force")
    assert found_in(exports, PRIVATE) == found_in(exports, ANALYSTS_OWN) == {}
    assert "the probabilities still reflect it" in exports["brief.md"]
    user.json("remove", KEY)
    assert reviewed.struck in user.json("export", KEY, "--format", "csv", exit_code=3)["error"]


def test_an_earlier_revision_shows_nothing_that_was_set_aside_since(reviewed, tmp_path):
    text = bytes_and_words(
        Path(reviewed.json("export", f"{KEY}:r1", "--format", "client", "--out", tmp_path)["out"])
    )
    assert "Lomma dam nears completion" in text
    assert not PRIVATE.search(text) and not ANALYSTS_OWN.search(text)


def test_a_withdrawal_is_pending_too(reviewed, user):
    shutil.copytree(reviewed.home, user.home)
    source = row_with("River News", user.packs(KEY)[-1], "sources.jsonl")
    Home(user.home).ledger.withdrawals.append(
        Withdrawal(source_ids=[source["source_id"]], texts=[source["sha256"]], reason="Retracted")
    )
    assert source["source_id"] in user.json("export", KEY, exit_code=3)["error"]


def test_a_source_that_is_marked_private_after_the_seal_stays_home(reviewed, user, tmp_path):
    shutil.copytree(reviewed.home, user.home)
    notes = shutil.copytree(reviewed.folder / "notes", user.folder / "notes")
    registration = user.home / "keys" / KEY / "registration.json"
    registration.write_text(
        registration.read_text().replace(str(reviewed.folder), str(user.folder))
    )
    (notes / "moved.md").write_text(f"Confidential\n{NOTES['inspector.md']}")
    (notes / "inspector.md").unlink()
    text = bytes_and_words(exported(user, "--format", "client", "--out", tmp_path / "client"))
    assert "2 private sources were also weighed" in text
    assert not re.search("Inspector|Brekke|River News", text) and not PRIVATE.search(text)
    assert user.json("verify", tmp_path / "client")["verified"]
    user.json("remove", KEY)
    kept = bytes_and_words(exported(user, "--format", "client", "--out", tmp_path / "kept"))
    assert not re.search("Inspector|Brekke|River News", kept)


def test_scenarios_are_worded_from_public_passages_and_not_inherited_otherwise(
    reviewed, standin, chat
):
    key_folder, standin.fault = KeyFolder(Home(reviewed.home), KEY), indiscreet
    ledger, evidence = (
        key_folder.artifact("source_ledger", SourceLedger),
        key_folder.artifact("evidence", Evidence),
    )
    question = Question(text="What will become of the dam?", kind="open", as_of=date(2025, 3, 20))
    assert any(PRIVATE.search(passage.quote) for passage in evidence.passages[:10])
    framed = frame_in_public(question, evidence.passages, ledger, chat)
    assert "Lomma" in json.dumps(standin.exchanges[0].request)
    assert not PRIVATE.search(framed.model_dump_json())
    assert is_fit_for_clients(framed, question, ledger)
    private = next(source.source_id for source in ledger.sources if source.is_private)
    for read in (None, (private,), (reviewed.struck,)):
        assert not is_fit_for_clients(
            framed.model_copy(update={"framed_from": read}), question, ledger
        )


def test_a_rejection_follows_its_passage_when_the_claim_is_reworded(reviewed):
    key_folder = KeyFolder(Home(reviewed.home), KEY)
    rejection = next(made for made in key_folder.decisions() if made.status == "rejected")
    claims = key_folder.artifact("claims", Claims).claims
    quotes = findings_of(key_folder)
    claim = next(c for c in claims if quotes.passage_of(c).quote == rejection.quote)
    claim = claim.reworded("Other words.")
    reviews = [Review(claim_id=claim.claim_id, decision="accepted", reason="It holds.")]

    def accepted_after(*decisions):
        return close_ledgers(
            Claims(claims=[claim]),
            ClaimTriage(decisions=()),
            ClaimReviews(reviews=reviews, replacements=()),
            Contradictions(contradictions=()),
            Decisions(decisions=decisions),
            quotes,
        ).accepted_ids(reviews)

    assert accepted_after(rejection) == []
    undone = rejection.model_copy(update={"status": "accepted"})
    assert accepted_after(rejection, undone) == [claim.claim_id]


def test_an_alert_tells_a_webhook_nothing_private(reviewed, user, internet):
    home = Home(shutil.copytree(reviewed.home, user.home))
    compared = diff(f"{KEY}:r1", f"{KEY}:r2", load_config(home=home.root))
    moved = Shift(scenario="yes", before=0.1, after=0.9, spread=0)
    came = {"sources_came": {"src_0": "Board note privatetitle"}, "shifts": (moved,)}
    home.ledger.comparisons.append(compared.model_copy(update=came))
    internet.routes["/hook"] = Served("Thanks")
    assert send_alerts(load_config(home=home.root, webhook_url=f"{internet.url}/hook")) is None
    (sent,) = (json.dumps(asked.params) for asked in internet.asked)
    assert "from 10% to 90%" in sent
    assert not PRIVATE.search(sent) and not ANALYSTS_OWN.search(sent)


def test_a_source_with_one_confided_passage_is_counted_as_private(reviewed):
    pack = reviewed.packs(KEY)[0]
    files = dict(PackFiles.opened(pack).contents)
    board = row_with("privatetitle", pack, "sources.jsonl")["source_id"]
    assert private_source_ids(PackFiles(files)) == {board}
    files["evidence.jsonl"] = files["evidence.jsonl"].replace(
        b"Ingrid Sand, who", b"Sand, privately,"
    )
    progress = row_with("nears completion", pack, "sources.jsonl")["source_id"]
    assert private_source_ids(PackFiles(files)) == {board, progress}
