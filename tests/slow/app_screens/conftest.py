import shutil

import pytest

from tests.slow.app_pages import (
    app_tab,
    chromium,
    new_user,
    without_faults,
)
from tests.slow.serving import serving_app
from tests.standin import StandIn


@pytest.fixture(scope="package")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def app(tmp_path_factory):
    with StandIn() as model:
        user = new_user(tmp_path_factory.mktemp("app"), model.url)
        with serving_app(user) as url:
            yield user, model, url
            assert "Traceback" not in (user.folder / "app.log").read_text()


@pytest.fixture
def user(app):
    """Each test starts from an empty home, in which the stand-in is the chosen model."""
    user, model, _ = app
    model.fault = None
    shutil.rmtree(user.home)
    user.home.mkdir()
    (user.home / "forecastle.toml").write_text(
        f'model = "standin"\n[models.standin]\nbase_url = "{model.url}"\n'
        "input_price = 2\noutput_price = 8\n"
    )
    return user


@pytest.fixture(scope="package")
def tab(browser, app):
    with app_tab(browser, app[2]) as tab:
        yield tab


@pytest.fixture
def page(tab, app, user):
    with without_faults(tab, app[2]) as page:
        yield page
