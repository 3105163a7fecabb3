"""The root assets. They read the key's registration and the user's files on every run."""

from assets.common.decided_quotes import with_quotes
from assets.engine.decorators import artifact
from assets.intake import previews
from assets.intake.documents import store_documents
from assets.intake.exemplars import store_exemplar
from assets.intake.series import series_for
from resources.llm.names import is_small
from resources.storage.key_folder import KeyFolder
from resources.storage.store import Store
from resources.text.languages import language_of
from resources.web.client import Web
from schemas.forks import ForkOverlay
from schemas.intake import (
    SIZES,
    THOROUGH,
    CastSettings,
    Documents,
    Exemplar,
    ForecastSettings,
    GateSettings,
    LaneSettings,
    Question,
    Registration,
    ReportSettings,
    ResearchSettings,
    SimulationSettings,
)
from schemas.ledgers import ON_ACTORS, ON_SOURCES, Decisions
from schemas.priors import Priors
from schemas.series import Series


@artifact()
def question(registration: Registration) -> Question:
    """The question, its options and its dates."""
    return registration.question


@artifact(previews.documents)
def documents(registration: Registration, store: Store) -> Documents:
    """Every document under the key's folders, with its hash; the links; and what was skipped."""
    return store_documents(registration, store)


@artifact(previews.series)
def series(registration: Registration, key_folder: KeyFolder, web: Web) -> Series:
    """The history of the question's own number, as it stood on the as-of date, if there is one."""
    return series_for(registration, key_folder, web)


@artifact()
def priors(key_folder: KeyFolder) -> Priors:
    """The resolved questions, calibration and earlier forecast, as they were when first asked."""
    return key_folder.priors()


@artifact()
def fork_overlay(key_folder: KeyFolder) -> ForkOverlay:
    """A what-if fork's assumptions, and the forecast that it forks. Empty for any other key."""
    return fork.overlay if (fork := key_folder.fork()) else ForkOverlay()


@artifact()
def research_settings(registration: Registration) -> ResearchSettings:
    """The model that researches, and how many key questions it asks."""
    settings = registration.settings
    return ResearchSettings(
        model=settings.model_for("research"), key_questions=settings.sizes.key_questions
    )


@artifact()
def lane_settings(registration: Registration) -> LaneSettings:
    """The search services, if the web is on, and each research lane's searches and pages."""
    settings, sizes = registration.settings, SIZES[registration.settings.depth]
    return LaneSettings(
        services=settings.search if settings.searches_web else (),
        passes=sizes.passes,
        pages=sizes.pages if settings.searches_web else 0,
        actors=sizes.actors,
        is_thorough=settings.depth in THOROUGH,
    )


@artifact()
def gate_settings(registration: Registration) -> GateSettings:
    """The depth, and what else decides how strict the research gates are."""
    settings = registration.settings
    return GateSettings(
        depth=settings.depth,
        has_own_documents=bool(settings.docs),
        has_judge=not is_small(settings.model_for("research")),
    )


@artifact()
def exemplar(registration: Registration, store: Store) -> Exemplar:
    """An example report whose method the research plan borrows, if one was given."""
    return store_exemplar(registration.settings.exemplar, registration.question.as_of, store)


@artifact(previews.decisions)
def source_decisions(key_folder: KeyFolder) -> Decisions:
    """The sources that the user has struck or restored with `forecastle review`, in order."""
    return Decisions(decisions=[d for d in key_folder.decisions() if d.status in ON_SOURCES])


@artifact(previews.decisions)
def actor_decisions(key_folder: KeyFolder) -> Decisions:
    """The actors that the user has added or dropped, in order."""
    return Decisions(decisions=[d for d in key_folder.decisions() if d.status in ON_ACTORS])


@artifact(previews.decisions)
def review_decisions(key_folder: KeyFolder) -> Decisions:
    """What the user has decided about claims, contradictions and checks, in order."""
    decisions = [d for d in key_folder.decisions() if d.status not in (*ON_SOURCES, *ON_ACTORS)]
    return Decisions(decisions=with_quotes(decisions, key_folder))


@artifact()
def cast_settings(registration: Registration) -> CastSettings:
    """Whether to simulate, and with how many actors."""
    settings = registration.settings
    return CastSettings(simulate=settings.simulate, actors=settings.sizes.actors)


@artifact()
def simulation_settings(registration: Registration) -> SimulationSettings:
    """The simulation's model, rounds and seed."""
    settings = registration.settings
    return SimulationSettings(
        model=settings.model_for("simulation"),
        rounds=settings.sizes.rounds,
        seed=settings.seed,
        seeds=settings.seeds,
    )


@artifact()
def forecast_settings(registration: Registration) -> ForecastSettings:
    """The models that forecast, how many estimates are pooled, and whether markets are read."""
    return ForecastSettings.of(registration.settings)


@artifact()
def report_settings(registration: Registration) -> ReportSettings:
    """The model that writes the report, its language and length, and any translation."""
    settings = registration.settings
    language = settings.language or language_of(registration.question.text)
    return ReportSettings(
        model=settings.model_for("report"),
        language=language,
        translation=("zh" if language == "en" else "en") if settings.translate else None,
        sections=settings.sizes.sections,
    )
