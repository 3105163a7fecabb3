import pytest

from tests.slow.app_pages import (
    app_tab,
    chromium,
    without_faults,
)
from tests.slow.question_page import home
from tests.slow.serving import serving_app
from tests.standin import StandIn
from tests.support import User


@pytest.fixture(scope="package")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def model():
    with StandIn() as server:
        yield server


@pytest.fixture(scope="package")
def user(tmp_path_factory, model):
    home.fill(user := User(tmp_path_factory.mktemp("question"), model.url))
    return user


@pytest.fixture(scope="package")
def url(user):
    with serving_app(user) as url:
        yield url
        assert "Traceback" not in (user.folder / "app.log").read_text()


@pytest.fixture(scope="package")
def browser_tab(url, browser):
    with app_tab(browser, url) as page:
        yield page


@pytest.fixture
def page(url, browser_tab):
    with without_faults(browser_tab, url) as page:
        yield page
