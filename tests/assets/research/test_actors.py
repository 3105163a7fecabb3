from datetime import date

import pytest

from assets.research.actors.cast import cast_by_encoders
from assets.research.actors.names import Mention, merge
from assets.research.actors.references import pattern_for, speakers_in, subject_match
from assets.research.actors.relationships import relations_by_nli
from assets.research.ledgers.clashes import clashes
from assets.research.passages import cut_passages
from assets.research.speakers import speaker_of
from resources.text.subject import names_in, uses_any
from schemas.actors import Actor, Identity
from schemas.intake import YES_NO, Question
from tests.assets.research.builder import research_from

QUESTION = Question(text="Will the NRB approve the merger?", options=YES_NO, as_of=date(2024, 1, 1))


def merged(kind, *names):
    return {m.name: full.name for m, full in merge(Mention(name, kind) for name in names).items()}


def test_forms_of_one_name_merge():
    assert set(merged("person", "Ann Lee", "Lee", "Ann B. Lee", "A. Lee").values()) == {
        "Ann B. Lee"
    }
    assert (
        merged("organization", "OFT", "Office of Fair Trading")["OFT"] == "Office of Fair Trading"
    )


def test_namesakes_stay_apart_and_their_bare_surname_goes_to_neither():
    assert merged("person", "Ann Lee", "Bo Lee", "Lee") == {
        "Ann Lee": "Ann Lee",
        "Bo Lee": "Bo Lee",
    }


@pytest.mark.parametrize(
    ("kind", "one", "other", "same"),
    [
        ("person", "Joe Stone", "Joseph Stone", True),
        ("person", "Wang", "Wang Lijun", True),
        ("organization", "Harbour", "Harbour Party", True),
        ("organization", "OFT", "O.F.T", True),
        ("person", "Daniel Reyes", "Daniela Reyes", False),
        ("person", "Sam Stone", "Sam Stone Jr", False),
        ("person", "Sam W. Stone", "Sam H. W. Stone", False),
    ],
)
def test_near_names(kind, one, other, same):
    found = merged(kind, one, one, one, other)
    assert (found[one] == found[other]) is same


def test_a_transcript_or_a_quotation_is_not_its_authors_words(encoders):
    lines = [
        "This is the record of a debate that was held on the radio.",
        "HOST: Will the plan pass when the council votes on it in May?",
        "LEE: I am confident that it will pass with a large majority.",
        "It has had the support of every committee that has seen it.",
        "CHAN: I will vote against it, and so will most of my group.",
        "> The plan is the best that this town has ever been offered.",
    ]
    text = "\n\n".join(lines)
    speakers = [speaker_of(span, text, "Bo Chan", encoders) for span in cut_passages(text)]
    assert speakers == ["Bo Chan", "Host", "Lee", "Lee", "Chan", None]


@pytest.mark.parametrize(
    "labels",
    [
        ("SUMMARY", "BACKGROUND", "RECOMMENDATION"),
        ("Impact", "Mitigation", "Impact", "Mitigation"),
        ("DATES", "- Hand Delivery", "Authority", "DATES"),
        ("GERMANY", "FRANCE", "POLAND"),
        ("Q", "A", "Q", "A"),
    ],
)
def test_labels_that_name_no_one_are_not_speakers(labels, encoders):
    turn = "The council will vote on the plan in May.\n\nIt has been put off twice before now."
    text = "\n\n".join(f"{label}: {turn}" for label in labels)
    assert {speaker_of(span, text, "Bo Chan", encoders) for span in cut_passages(text)} == {None}


@pytest.mark.parametrize(
    ("short", "sentence", "name"),
    [
        ("Toyota", "Dealers received Toyota Technical Service Bulletin 12 in May.", "Toyota"),
        ("Goldman", "Goldman Sachs opposes the merger.", "Goldman Sachs"),
        ("Goldman", "Goldman Sachs Chief Executive David Solomon opposes it.", "Goldman Sachs"),
    ],
)
def test_an_organization_is_not_named_after_its_document(store, encoders, short, sentence, name):
    research = research_from(
        store, ("Staff", f"{short} believes that the merger is unfair."), ("Staff", sentence)
    )
    passages = research.evidence.passages
    cast = cast_by_encoders(QUESTION, research.source_ledger, store, encoders, passages)
    (actor,) = (member for member in cast if member.kind == "organization")
    assert (actor.name, {actor.name, *actor.aliases}) == (name, {name, short})
    assert len(actor.mentions) == 2


def test_speakers_are_actors_and_reporters_are_not(store, encoders):
    research = research_from(
        store,
        ("Commissioner Maria T. Alvarez", "I expect that we will approve the merger in March."),
        ("Alvarez, Maria", "My colleagues and I have not yet seen the final remedies."),
        ("John Carter", "Peter Novak said “I will oppose it”, and criticised Alvarez on our show."),
        ("National Railway Board", "The hearing will be held in the first week of February."),
    )
    passages = research.evidence.passages
    cast = cast_by_encoders(QUESTION, research.source_ledger, store, encoders, passages)
    actors = {member.name: member for member in cast}
    first, second, third, fourth = research.passages
    assert set(actors) == {"Maria T. Alvarez", "Peter Novak", "National Railway Board"}
    alvarez = actors["Maria T. Alvarez"]
    assert (alvarez.title, alvarez.own) == ("Commissioner", (first, second))
    assert alvarez.mentions == (third,)
    assert {"Alvarez", "Maria Alvarez"} <= set(alvarez.aliases)
    assert actors["Peter Novak"].own == ()
    board = actors["National Railway Board"]
    assert (board.aliases, board.tier, board.own) == (("NRB",), 1, (fourth,))


@pytest.mark.parametrize(
    ("question", "text", "named"),
    [
        ("Will US exports rise in March?", "Exports from the United States rose.", True),
        ("Will US exports rise in March?", "Let us see what March brings.", False),
        ("Will the Riverton Police Union strike?", "The Port Workers Union may strike.", False),
        ("Will GDP fall?", "Gross domestic product fell.", True),
        ("Will the Bank of Ghana cut?", "The Bank of Kenya cut.", False),
    ],
)
def test_a_text_names_the_subject_of_a_question(question, text, named):
    assert uses_any(names_in(question), text) is named


PROMISE = "I will never vote to approve the plan for the new harbour."


@pytest.mark.parametrize(
    ("text", "speaker"),
    [
        (f"LEE: Yes.\n\nWU: No.\n\nSEN. MILLER (R-TX): {PROMISE}", "Sen. Miller"),
        (f"LEE: Yes.\n\nLEE: No.\n\n[00:14:02] Hans van der Berg: {PROMISE}", "Hans van der Berg"),
        (f"LEE: Yes.\n\nWU: No.\n\nÉMILE ROUX: {PROMISE}", "Émile Roux"),
        (f"Bo Chan: And you?\n\nSara Klein: {PROMISE}", None),
        (f"The owner replied last night. He wrote:\n\n{PROMISE}", None),
        (f"The owner told us on Monday: {PROMISE}", None),
        (f"“{PROMISE[:-1]},” Sara Klein said.", "Sara Klein"),
        (f"As I said before: {PROMISE}", "Bo Chan"),
    ],
)
def test_an_author_is_never_given_another_voice(text, speaker, encoders):
    assert speaker_of(cut_passages(text)[-1], text, "Bo Chan", encoders) == speaker


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("Northport supports the Harbour Union.", ["supports"]),
        ("Northport, a maker of cranes, agreed to buy the Harbour Union.", ["acquires"]),
        ("Northport has refused to support the Harbour Union.", ["opposes"]),
        ("He denied that Northport opposes the Harbour Union.", []),
        ("Northport backed the Harbour Union's rival.", []),
        ("Northport was sued by the Harbour Union.", []),
    ],
)
def test_a_relationship_is_never_the_opposite_of_its_claim(store, encoders, text, kinds):
    known = {
        "aliases": (),
        "kind": "organization",
        "title": None,
        "tier": 1,
        "own_claim_ids": (),
        "mention_claim_ids": (),
    }
    actors = [Actor(actor_id=name, name=name, **known) for name in ("Northport", "Harbour Union")]
    relations = relations_by_nli(
        actors, research_from(store, ("A", text)).evidence.passages, encoders
    )
    assert [relation.kind for relation in relations] == kinds


@pytest.mark.parametrize(
    ("other", "conflicts"),
    [
        ("I will veto the merger.", True),
        ("We will clear the merger soon.", False),
        ("I will veto the school budget.", False),
    ],
)
def test_a_conflict_is_one_of_meaning(encoders, other, conflicts):
    (clash,) = clashes([("I will approve the merger.", other)], encoders)
    assert bool(clash) is conflicts


@pytest.mark.parametrize("step", [1, -1])
def test_a_long_sentence_may_contradict_a_short_one_with_only_a_part(encoders, step):
    long = (
        "I still see a serious risk of flooding in the valley, as the old dams have not been"
        " repaired and further rain seems likely to fall before the spring."
    )
    pair = (long, "The risk of flooding in the valley has passed.")[::step]
    (clash,) = clashes([pair], encoders)
    assert (clash.one, clash.other) == pair


@pytest.mark.parametrize(
    ("sentence", "is_subject"),
    [
        ("On Monday the Senate rejected the plan.", True),
        ("Northport wrote to the Senate.", False),
        ("The Senate's critics were pleased.", False),
        ("A plan that nobody had expected to last reached the Senate.", False),
    ],
)
def test_an_actor_is_not_credited_with_what_another_did(sentence, is_subject):
    cast = [pattern_for(["Senate"]), pattern_for(["Northport"])]
    assert bool(subject_match(cast[0], cast, sentence)) is is_subject


@pytest.mark.parametrize(
    ("label", "speakers"),
    [
        ("Governor Ann Lee", {"Ann Lee"}),
        ("Lee, Ann", {"Ann Lee"}),
        ("Sen. Lee", {"Ann Lee"}),
        ("Bo Lee", set()),
        ("Harbour Union", {"Harbour Union"}),
        ("Bo Chan, Harbour Union", set()),
    ],
)
def test_a_label_is_never_given_to_a_namesake_or_an_employer(label, speakers):
    cast = [
        Identity(actor_id=name, name=name, aliases=aliases, kind=kind, title=None, tier=1)
        for name, aliases, kind in [
            ("Ann Lee", ["Lee"], "person"),
            ("Harbour Union", [], "organization"),
        ]
    ]
    assert speakers_in(label, cast) == speakers
