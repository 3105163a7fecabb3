"""Finds a question's own history, cut to what was known on the as-of date."""

import calendar
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path

from assets.common.exclusions import Exclusions, source_id_of
from assets.common.targets import read_target
from assets.intake.table_match import TableColumn, dated_columns, plain_matches, subject_of
from resources.documents.folders import ListedFile, listed_files
from resources.encoders import Encoders
from resources.series.files import SeriesFile, read_series
from resources.series.services import fetch_series
from resources.storage.key_folder import KeyFolder
from resources.web.client import Web
from schemas.base import Disclosure
from schemas.disclosures import disclosure
from schemas.intake import NO_SERIES, Document, Registration, SeriesPath
from schemas.keys import is_fork
from schemas.series import Frequency, History, Series
from schemas.stops import BadInput

# The days after which the next value is overdue, even from a slow publisher.
OVERDUE: dict[Frequency, int] = {
    "daily": 14,
    "weekly": 28,
    "monthly": 90,
    "quarterly": 210,
    "yearly": 730,
}
SHOWN_TABLES = 10


def series_for(registration: Registration, key_folder: KeyFolder, web: Web) -> Series:
    """The series that was given, or else the table among the documents that plainly matches."""
    if is_fork(key_folder.key):  # it inherits its base's, unless the base had none
        return Series()
    as_of, service = registration.question.as_of, registration.settings.series_id
    tables = _Tables(registration, key_folder, as_of)
    found = fetch_series(service, as_of, web) if service else tables.series()
    notes = _notes_on(found.history, as_of) if found.history else []
    return found.model_copy(update={"disclosures": (*found.disclosures, *notes)})


def latest_history(key_folder: KeyFolder, web: Web) -> History | None:
    """The key's series as it stands today, for resolving it. A service is asked afresh."""
    if service := key_folder.registration().settings.series_id:
        return fetch_series(service, date.today(), web, afresh=True).history
    return history_on_disk(key_folder, date.today())


def history_on_disk(key_folder: KeyFolder, until: date) -> History | None:
    """The file that the key's series came from, read again. None if it came from none."""
    tables = _Tables(key_folder.registration(), key_folder, until)
    return tables.series(key_folder.artifact("series", Series) or Series()).history


@dataclass(frozen=True)
class _Tables:
    registration: Registration
    key_folder: KeyFolder
    until: date

    def series(self, earlier: Series | None = None) -> Series:
        """Given the `earlier` series, a table is found by its name, and not matched again."""
        settings = self.registration.settings
        if settings.series:
            return self._given_file(settings.series_file) if settings.series_file else Series()
        return self._same_table(earlier) if earlier else self._matching_table()

    def _given_file(self, given: SeriesPath) -> Series:
        path = Path(given.path)
        history = read_series(path, given.column, self.until)
        listed = next((file for file in self._files if file.path.resolve() == path), None)
        file = listed or ListedFile(path.parent, path)
        if self._is_excluded(document := self._document(file)):
            raise BadInput(
                f"The series {path.name} is a source that was struck or withdrawn.",
                f"Restore the source, or give another `series`, or `series={NO_SERIES}`.",
            )
        return self._of_file(history, file, document)

    def _matching_table(self) -> Series:
        question, store = self.registration.question, self.key_folder.home.store
        if not subject_of(question):
            return Series()
        columns = dated_columns(self._files, question.as_of, store)
        matches = plain_matches(question, [c.description for c in columns], Encoders(store))
        if columns and not matches:
            return Series(disclosures=(disclosure("no_table_matches"),))
        found = {c: self._of_column(c) for c in columns if c.description in matches}
        usable = [(column, one.history) for column, one in found.items() if one.history]
        if not usable:
            return Series(disclosures=tuple(d for one in found.values() for d in one.disclosures))
        if len({(history.days, history.values) for _, history in usable}) > 1:
            names = (f"{c.file.path}#{c.name}".rstrip("#") for c, _ in usable[:SHOWN_TABLES])
            raise BadInput(
                f"Several tables could be the question's series: {'; '.join(names)}.",
                f"Name one as `series`, or give `series={NO_SERIES}`.",
            )
        column, _ = max(usable, key=lambda pair: pair[1].is_private)  # of copies, a marked one
        return found[column]

    def _of_column(self, column: TableColumn) -> Series:
        """A table that nobody named stops nothing: the report says why it is unused."""
        question, file = self.registration.question, column.file
        document = self._document(file)
        if self._is_excluded(document) or _is_declared_later(document, question.as_of):
            return Series()
        try:
            read_target(question, history := read_series(file.path, column.name, self.until))
        except BadInput as error:
            note = disclosure("table_not_a_series", name=file.name, cause=error.cause)
            return Series(disclosures=(note,))
        return self._of_file(history, file, document)

    def _same_table(self, earlier: Series) -> Series:
        if not (known := earlier.history):
            return Series()
        for file in (file for file in self._files if file.path.name == known.source):
            document, table = self._document(file), SeriesFile(file.path, self.until)
            is_another = document and earlier.source_id not in (None, source_id_of(document))
            named = [c for c in table.columns if table.name_of(c) == known.name]
            if named and not (is_another or self._is_excluded(document)):
                return self._of_file(table.history(named[0]), file, document)
        return Series()

    def _of_file(self, history: History, file: ListedFile, document: Document | None) -> Series:
        visibility = file.visibility()
        is_marked = history.is_private or bool(document and document.is_private)
        facts = {
            "is_private": visibility != "public" if visibility else is_marked,
            "is_revised": self.registration.is_back_dated,
        }
        source_id = source_id_of(document) if document and file in self._files else None
        return Series(history=history.model_copy(update=facts), source_id=source_id)

    def _document(self, file: ListedFile) -> Document | None:
        return file.document(self.registration.settings.assume_date, self.key_folder.home.store)

    def _is_excluded(self, document: Document | None) -> bool:
        withdrawals = self.key_folder.home.ledger.standing_withdrawals()
        exclusions = Exclusions(self.key_folder.decisions(), withdrawals)
        return bool(document and exclusions.cover(document))

    @cached_property
    def _files(self) -> list[ListedFile]:
        return listed_files(self.registration.settings.docs)


def _is_declared_later(document: Document | None, as_of: date) -> bool:
    """A table is dated by its rows, unless the manifest dates it."""
    return bool(document and document.dated_by == "manifest" and document.is_later_than(as_of))


def _notes_on(history: History, as_of: date) -> list[Disclosure]:
    notes, last = [], history.days[-1]
    if (age := (as_of - last).days) > OVERDUE[history.frequency]:
        notes.append(disclosure("series_is_old", days=age))
    if history.frequency == "weekly" and last.weekday() == calendar.MONDAY:
        notes.append(disclosure("weeks_on_monday"))
    if history.frequency == "weekly" and last.weekday() == calendar.SUNDAY:
        notes.append(disclosure("weeks_on_sunday"))
    return notes
