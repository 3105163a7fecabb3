"""Who counts as an actor in a merger, and what is found of them, with and without a chat model."""

import json

import pytest

from assets.research.actors.search import ActorInputs
from schemas.intake import SIZES
from tests.standin.answers import completion, task_of
from tests.standin.server import Response

QUESTION = "Will Adobe complete its purchase of Figma by 31 March 2024?"
NOTES = {
    "deal.md": """Title: Adobe agrees to buy Figma
Publisher: Design Weekly
Date: 2022-09-15

Adobe, the maker of Photoshop, agreed to buy Figma for $20 billion.

Adobe said that it will keep Photoshop and Figma as separate products after the purchase.

Adobe must pay Figma $1 billion if the purchase fails.
""",
    "lawsuit.md": """Title: A lawsuit looms over the Figma deal
Publisher: Capital Post
Author: Rita Moreno
Date: 2023-08-10

The Justice Department is preparing a lawsuit to block Adobe from buying Figma.

The Justice Department believes that the purchase of Figma would remove the main rival to Photoshop.

Figma said that it still expects the purchase by Adobe to close this year.
""",
    "europe.md": """Title: Europe looks deeper into the Figma deal
Publisher: Brussels Times
Date: 2023-08-20

The European Commission will decide by 14 December whether to approve Adobe's purchase of Figma.

Adobe refuses to sell Photoshop to win approval for the purchase of Figma.
""",
}


@pytest.fixture
def research(user):
    folder = user.folder / "figma"
    folder.mkdir()
    for name, text in NOTES.items():
        (folder / name).write_text(text)
    return lambda **choices: user.research("research_audit", folder, QUESTION, **choices)


def answering(**replies):
    def fault(request):
        reply = replies.get(task_of(request))
        return None if reply is None else Response(completion(request, json.dumps(reply)))

    return fault


def named(name, role, **more):
    return {"name": name, "kind": "organization", "role": role} | more


def test_with_no_key_a_regulator_is_an_actor_and_a_product_is_not(research):
    built = research(model="local")
    dossier = built.actor_dossier
    actors = {actor.name: actor for actor in dossier.actors}
    assert set(actors) == {"Adobe", "Figma", "Justice Department", "European Commission"}
    assert actors["Justice Department"] in dossier.principals
    assert actors["European Commission"].dimensions["decision_rights_process_triggers"].claim_id
    position = actors["Justice Department"].position_claim_ids
    texts = [claim.text for claim in built.claims.claims if claim.claim_id in position]
    assert any("preparing a lawsuit" in text for text in texts)
    ties = {(tie.source, tie.kind, tie.target) for tie in dossier.relationships}
    adobe, figma = actors["Adobe"].actor_id, actors["Figma"].actor_id
    assert (actors["Justice Department"].actor_id, "acquires", figma) not in ties
    assert (actors["Justice Department"].actor_id, "opposes", adobe) in ties


def test_with_no_key_those_who_decide_come_first(user):
    actors = user.research("actor_dossier", model="local", depth="standard").actor_dossier.actors
    roles = {actor.name: actor.role for actor in actors}
    assert (actors[0].name, actors[0].role) == ("Competition and Markets Authority", "decider")
    assert roles["Microsoft"] == roles["Activision Blizzard"] == "party"
    assert "Federal Trade Commission" in [actor.name for actor in actors[:6]]
    assert any(cell.claim_id for cell in actors[0].dimensions.values())
    smith = next(actor for actor in actors if actor.name == "Brad Smith")
    assert smith.dimensions["identity_history"].claim_id


def test_a_model_names_the_actors_and_code_checks_each_name(research, standin):
    actors = [
        named("Rita Moreno's editor", "influencer"),
        named("Adobe", "party", aliases=["Adobe Systems", "the maker"], title="Market leader"),
        named("the Justice Department", "decider", passages=[0, 99]),
        named("Federal Trade Commission", "decider"),
    ]
    standin.fault = answering(Cast={"actors": actors})
    cast = research().actor_dossier.actors
    assert [(a.name, a.role, a.tier, a.aliases, a.title) for a in cast] == [
        ("Justice Department", "decider", 1, (), None),
        ("Adobe", "party", 2, (), None),
    ]


def test_only_so_many_are_profiled_and_deciders_first(research, standin, monkeypatch):
    monkeypatch.setattr(ActorInputs, "profile_characters", 1_200)
    monkeypatch.setitem(SIZES, "quick", SIZES["quick"]._replace(actors=2))
    roles = {"Adobe": "party", "Justice Department": "decider", "European Commission": "decider"}
    standin.fault = answering(Cast={"actors": [named(*item) for item in roles.items()]})
    actors = research().actor_dossier.actors
    assert [(a.name, a.tier, len(a.dimensions)) for a in actors] == [
        ("Justice Department", 1, 17),
        ("European Commission", 1, 17),
        ("Adobe", 3, 0),
    ]


def test_a_quote_is_never_placed_under_an_actor_whom_it_leaves_out(research, standin):
    cast = {"actors": [named("European Commission", "decider"), named("Adobe", "party")]}
    placed = {"actor": 1, "dimensions": {"likely_actions": 1, "red_lines": 2, "incentives": 99}}
    ties = [
        {"source": 1, "kind": kind, "target": 2, "quote": quote}
        for quote, kind in enumerate(["decides_on", "supports"], start=1)
    ]
    standin.fault = answering(Cast=cast, Profile={"profiles": [placed], "relationships": ties})
    dossier = research().actor_dossier
    cells = dossier.actors[0].dimensions
    assert [name for name, cell in cells.items() if cell.claim_id] == ["likely_actions"]
    assert [tie.kind for tie in dossier.relationships] == ["decides_on"]


def test_unusable_replies_leave_a_cast_and_are_disclosed(research, standin):
    standin.fault = answering(Cast={}, Profile={})
    built = research()
    assert "Justice Department" in [actor.name for actor in built.actor_dossier.actors]
    codes = {
        note.code for note in (*built.actor_lane.disclosures, *built.actor_dossier.disclosures)
    }
    assert {"actors_by_encoders", "actors_unprofiled"} <= codes
