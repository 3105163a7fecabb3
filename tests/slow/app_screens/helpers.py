"""What the tests of the app's screens do alike."""

from datetime import date, timedelta

import pytest

from assets.operations.registration import validate_questions
from resources.config import load_config
from resources.storage.home import Home
from resources.storage.key_folder import KeyFolder
from schemas.requests import QuestionInput, SettingsOverrides
from tests.assets.scoring.entries import entry
from tests.support import wait_for

MARKS = [pytest.mark.slow, pytest.mark.xdist_group("app_screens")]
TODAY = date.today()
SOON = TODAY + timedelta(200)
MARKUP = '<img src="http://outside.invalid/x.png" onerror="throw 1"> {{7*7}} `${x}` </script>'


def asked(user, name, text, *odds, **fields):
    """Registers a question, and enters a revision for each of the odds. Gives the last entry."""
    with user.acting():
        question = QuestionInput(text, id=name, type="yes-no", as_of=str(TODAY - timedelta(20)))
        (request,) = validate_questions([question], SettingsOverrides(), load_config())
        request.save()
    question, made = request.registration.question, None
    for revision, yes in enumerate(odds, start=1):
        made = entry(name, yes, question.as_of, revision)
        made = made.model_copy(update={"question": question} | fields)
        Home(user.home).ledger.live.append(made)
    return made


def only_key(user):
    (key,) = wait_for(Home(user.home).key_names)
    wait_for(KeyFolder(Home(user.home), key).ticket)
    return KeyFolder(Home(user.home), key)


def aria(page):
    return page.locator("body").aria_snapshot()
