"""Gives a question its key, and settles the settings that are saved with it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from datetime import date
from pathlib import Path
from textwrap import shorten
from typing import Any

from pydantic import ValidationError

from assets.intake.documents import store_documents
from assets.intake.exemplars import read_exemplar
from assets.intake.identity import Identifier, saved_question
from assets.intake.model_choice import check_models, choose_models
from assets.intake.priors import pin_priors
from assets.intake.questions import Asked, check_date, check_language, one_line
from assets.intake.watches import Schedule, check_watch
from resources.config import Config
from resources.documents.folders import read_documents
from resources.home import Home
from resources.models.names import runs_here
from resources.signatures import Signatures
from resources.slot import Slot
from resources.watchlist import Watchlist
from resources.web.addresses import web_address
from schemas.forks import Fork
from schemas.intake import Question, Registration, Settings, SkippedFile
from schemas.keys import is_fork
from schemas.stops import BadInput
from schemas.watching import Watch

A_FORKS_OWN = {"actors", "rounds", "seed", "seeds", "simulate", "language", "translate"}


@dataclass(frozen=True)
class Choices:
    """The settings that the user gave explicitly. None leaves one as it is."""

    model: str | None = None
    fast_model: str | None = None
    stage_model: tuple[str, ...] | None = None
    fallback_model: str | None = None
    ensemble: tuple[str, ...] | None = None
    premortem: bool | None = None
    markets: bool | None = None
    depth: str | None = None
    docs: tuple[str, ...] | None = None
    web: bool | None = None
    search: tuple[str, ...] | None = None
    assume_date: str | None = None
    actors: int | None = None
    rounds: int | None = None
    seed: int | None = None
    seeds: int | None = None
    simulate: bool | None = None
    guided: bool | None = None
    exemplar: str | None = None
    language: str | None = None
    translate: bool | None = None


@dataclass(frozen=True)
class Admission:
    """A checked request. Nothing is stored until it is saved."""

    slot: Slot
    registration: Registration
    fork: Fork | None = None
    watch: Watch | None = None

    def watched(self, schedule: Schedule) -> "Admission":
        return replace(self, watch=check_watch(schedule, self.slot, self.registration))

    def save(self) -> None:
        home = self.slot.home
        home.create()
        with home.in_use():
            if self.fork:
                self.slot.pin_fork(self.fork)
            elif not self.slot.is_registered:
                store_documents(self.registration, home.store)  # so undated ones were seen today
                pin_priors(self.slot, self.registration)
            elif not all(map(home.store.has, self.slot.priors().objects)):  # no asset makes these
                pin_priors(self.slot, self.registration)
            self.slot.register(self.registration)
        if self.watch:
            Watchlist(home).add(self.watch)
            documents = Signatures().of_documents(self.registration.settings.docs)
            Watchlist(home).note(self.watch.question_id, documents=documents)


def admit(questions: list[Asked], choices: Choices, config: Config) -> list[Admission]:
    admissions: dict[str, Admission] = {}
    identifier = Identifier(Home(config.home), date.today())
    for asked in questions:
        with _naming(asked, is_one_of_many=len(questions) > 1):
            admission = _admit(asked, identifier, choices, config)
            admission = admission.watched(Schedule(asked.every, asked.until))
        earlier = admissions.setdefault(admission.slot.key, admission)
        if earlier != admission:
            raise BadInput(
                f"Two different entries have the key {earlier.slot.key}.", "Change one's id."
            )
    return list(admissions.values())


def readmit(key: str, choices: Choices, config: Config) -> Admission:
    slot = Home(config.home).slot(key)
    saved = slot.registration().model_copy(update={"question": saved_question(slot)})
    return amended(slot, saved, choices, config)


@contextmanager
def _naming(asked: Asked, is_one_of_many: bool) -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        if not is_one_of_many:
            raise
        cause = f"In “{shorten(one_line(asked.question), 80, placeholder='…')}”: {error.cause}"
        raise BadInput(cause, *error.next_actions) from None


def _admit(asked: Asked, identifier: Identifier, choices: Choices, config: Config) -> Admission:
    slot, question = identifier.identify(asked)
    choices = replace(choices, docs=choices.docs or asked.docs or None)
    if slot.is_registered:
        saved = slot.registration()
        given = question.model_dump(exclude_defaults=True) | {"kind": question.kind}
        if saved.question.span and not (asked.range or asked.thresholds):
            given.pop("span", None)  # it is only implied by the deadline
        updated = Question.model_validate(saved.question.model_dump() | given)
        return amended(slot, saved.model_copy(update={"question": updated}), choices, config)
    asked_now = Registration(question=question, settings=first_settings(choices, config))
    return _checked(slot, asked_now, None, config)


def first_settings(choices: Choices, config: Config) -> Settings:
    usual = {"depth": config.depth, "docs": (), "search": config.search_services}
    return _apply(choices, config.model_choice | usual, config)


def amended(slot: Slot, saved: Registration, choices: Choices, config: Config) -> Admission:
    settings = _apply(choices, saved.settings.model_dump(), config)
    if is_fork(slot.key) and settings.model_dump(exclude=A_FORKS_OWN) != saved.settings.model_dump(
        exclude=A_FORKS_OWN
    ):
        raise BadInput(
            "A fork keeps its base's documents and models.", "Change the base, and fork it again."
        )
    return _checked(slot, saved.model_copy(update={"settings": settings}), saved.settings, config)


def _apply(choices: Choices, saved: dict[str, Any], config: Config) -> Settings:
    given = asdict(choices) | {
        "docs": tuple(dict.fromkeys(map(_absolute, choices.docs))) if choices.docs else None,
        "search": tuple(dict.fromkeys(map(str.lower, choices.search))) if choices.search else None,
        "web": True if choices.search and choices.web is None else choices.web,
        "assume_date": check_date("assumed", choices.assume_date),
        "language": check_language(choices.language),
    }
    changes = {
        name: v for name, v in given.items() if v is not None and name in Settings.model_fields
    }
    settings: dict[str, Any] = saved | changes | choose_models(saved, given, config)
    if choices.exemplar is not None:
        settings["exemplar"] = (
            choices.exemplar and str(Path(choices.exemplar).expanduser().resolve())
        ) or None
    if settings["depth"] is None:
        settings["depth"] = "quick" if runs_here(settings["model"] or "") else "standard"
    try:
        return Settings.model_validate(settings)
    except ValidationError as error:
        problem = error.errors()[0]
        flag = f"--{problem['loc'][0]}"
        raise BadInput(f"{flag} is wrong: {problem['msg']}.", f"Correct {flag}.") from None


def _absolute(path: str) -> str:
    if not path.strip():
        raise BadInput("--docs was given an empty path.", "Give it a folder.")
    return web_address(path) or str(Path(path).expanduser().resolve())


def _checked(slot: Slot, asked: Registration, saved: Settings | None, config: Config) -> Admission:
    """What the key already has is not checked again, since the run may need none of it."""
    settings = asked.settings
    check_models(asked, saved.models if saved else set(), config)
    if not (settings.docs or settings.searches_web):
        raise BadInput("There is nothing to research.", "Give --docs, or leave out --no-web.")
    if settings.docs and not (saved and saved.docs == settings.docs):
        check_documents(settings)
    if settings.exemplar and settings.exemplar != (saved and saved.exemplar):
        read_exemplar(settings.exemplar)
    known = saved.search if saved and saved.searches_web else ()
    for service in settings.search if settings.searches_web and config.sends_calls else ():
        if service not in known:
            config.key_of(service)
    return Admission(slot, asked)


def check_documents(settings: Settings) -> None:
    causes = []
    for found in read_documents(settings.docs, settings.assume_date):
        if not isinstance(found, SkippedFile):
            return
        causes.append(f" {found.name} {found.cause}.")
    raise BadInput(
        f"No document can be read in {', '.join(settings.docs)}.{''.join(causes[:3])}",
        "Give --docs a folder of PDF, DOCX, HTML, Markdown, text or CSV files.",
    )
