"""Whose a recorded reply is."""

import shutil
from dataclasses import replace

import pytest

from resources.storage.home import Home
from resources.storage.key_folder import KeyFolder
from schemas.builds import Build, Usage
from schemas.chat import ChatReply, ChatRequest, Message
from schemas.stops import Refusal
from tests.resources.llm.asking import saying
from tests.standin import StandIn
from tests.standin.server import error
from tests.support import KEY

REQUEST = ChatRequest(messages=(Message(role="user", content="Who are you?"),), max_tokens=9)
OTHER_KEY = "other@2024-01-01"


@pytest.fixture
def second(standin):
    with StandIn() as server:
        standin.fault, server.fault = saying("First"), saying("Second")
        yield server


def as_a_run(chat, key=KEY):
    key_folder = KeyFolder(chat.account.key_folder.home, key)
    return replace(chat, account=replace(chat.account, key_folder=key_folder, resumes=True))


def test_two_endpoints_with_one_model_name_share_no_reply(chat_with, standin, second):
    urls = [standin.url, second.url, standin.url + "/", second.url]
    said = [chat_with(base_url=url).prose(REQUEST) for url in urls]
    assert said == ["First", "Second"] * 2
    assert (len(standin.exchanges), len(second.exchanges)) == (1, 1)


def test_a_key_keeps_its_replies_when_its_server_moves_and_each_replays_its_own(chat_with, second):
    assert as_a_run(chat_with()).prose(REQUEST) == "First"
    expected = {KEY: "First", f"{KEY}~fork": "First", OTHER_KEY: "Second"}
    for settings in ({"base_url": second.url}, {"base_url": None, "replay": True}):
        said = {key: as_a_run(chat_with(**settings), key).prose(REQUEST) for key in expected}
        assert said == expected


def test_a_fallbacks_reply_is_its_own_and_not_the_primarys(chat_with, standin):
    def in_its_name(request):
        return saying(request["model"])(request)

    standin.fault = lambda r: error(402, "No credit") if r["model"] == "standin" else in_its_name(r)
    assert as_a_run(chat_with(fallback="spare")).prose(REQUEST) == "spare"
    standin.fault = in_its_name
    other = as_a_run(chat_with(fallback="spare"), OTHER_KEY)
    assert (other.prose(REQUEST), other.account.disclosures) == ("standin", ())
    standin.exchanges.clear()
    resumed, direct = as_a_run(chat_with(fallback="spare")), chat_with("spare")
    assert resumed.prose(REQUEST) == direct.prose(REQUEST) == "spare"
    assert (len(resumed.account.disclosures), direct.account.disclosures) == (1, ())
    assert not standin.exchanges


def record_as_the_first_release_did(home, **fields):
    reply = ChatReply(text="Old", input_tokens=1, output_tokens=1, **fields)
    identity = ["standin", REQUEST.model_dump(exclude_defaults=True)]
    Home(home).store.remember("calls", identity, reply.model_dump(exclude={"hidden_tokens"}))


def test_a_recording_with_no_endpoint_replays_and_serves_only_one(chat_with, second, tmp_path):
    record_as_the_first_release_did(tmp_path)
    assert chat_with(base_url=None, replay=True).prose(REQUEST) == "Old"
    chats = [chat_with(), chat_with(base_url=second.url), chat_with()]
    assert [chat.prose(REQUEST) for chat in chats] == ["Old", "Second", "Old"]


def test_an_old_recording_of_a_fallback_serves_only_a_key_that_was_built_from_it(
    chat_with, second, tmp_path
):
    record_as_the_first_release_did(tmp_path, fallback="spare")
    assert chat_with(replay=True).prose(REQUEST) == "Old"
    assert as_a_run(chat_with(), OTHER_KEY).prose(REQUEST) == "First"
    digest, usage = "0" * 64, Usage(model_calls=1)
    times = {"built_at": "2024-01-01T00:00:00Z", "seconds": 1}
    build = Build(fingerprint=digest, output=digest, inputs={}, usage=usage, demand=usage, **times)
    KeyFolder(Home(tmp_path), KEY).record_build("forecast", build)
    assert as_a_run(chat_with()).prose(REQUEST) == "Old"


def test_another_key_reuses_a_build_only_from_the_same_endpoint(user, standin, second):
    standin.fault = second.fault = None

    def plan(name, url, **variables):
        user.variables = {"FORECASTLE_BASE_URL": url} | variables
        user.question.write_text(f"id: {name}\nquestion: Will the plan pass?\nas_of: 2023-08-31")
        user.research("research_plan", docs=user.notes)
        return KeyFolder(Home(user.home), f"{name}@2023-08-31").build("research_plan")

    first = plan("a", standin.url)
    assert plan("b", standin.url) == plan("a", second.url) == first
    assert (len(standin.exchanges), len(second.exchanges)) == (1, 0)
    assert plan("c", second.url) != first
    assert len(second.exchanges) == 1
    assert plan("b", "", FORECASTLE_REPLAY="1") == first
    shutil.rmtree(user.home / "store" / "calls")
    with pytest.raises(Refusal, match="no recording"):
        plan("b", "", FORECASTLE_REPLAY="1")
