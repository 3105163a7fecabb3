"""A forecast from replies that a test writes, with no server in between."""

import json
import math
from datetime import date
from itertools import cycle
from types import SimpleNamespace

from assets.forecast.aggregation import make_forecast
from assets.forecast.scenarios import frame_scenarios
from assets.forecast.task import Task
from assets.operations.questions import check_question
from assets.publication.inspection import forecast_problems
from resources.config import Config
from resources.llm.account import Account
from resources.llm.chat import Chat
from resources.llm.gateway import Route
from resources.storage.pack_files import PackFiles
from schemas.chat import ChatReply
from schemas.intake import ForecastSettings
from schemas.markets import MarketSnapshot
from schemas.requests import QuestionInput
from tests.resources.llm.asking import CLAIMS

CONFIG = Config(concurrency=1)


def asked(text, **fields):
    return check_question(QuestionInput(text, **{"as_of": "2024-01-01"} | fields), date.today())


def scripted(model="scripted", restates=None, **replies):
    """Each schema's name has a list of replies, which are given in turn, for ever.

    A small model `restates` the question that it is asked. A draw that is made again gives its
    first reply, unless there are replies named `Again`.
    """
    waiting = {
        name: cycle(listed) for name, listed in ({"Leans": [{"claims": {}}]} | replies).items()
    }
    requests, said = [], {}

    def complete(route, request, charge):
        requests.append(request)
        if restates:
            text = restates(request.messages[-2].content)
            return ChatReply(text=text, input_tokens=1, output_tokens=1)
        if "You argued" not in request.messages[1].content:
            text = said[request.draw] = json.dumps(next(waiting[request.json_schema["title"]]))
        else:
            text = json.dumps(next(waiting["Again"])) if "Again" in waiting else said[request.draw]
        return ChatReply(text=text, input_tokens=1, output_tokens=1)

    gateway = SimpleNamespace(
        complete=complete, config=CONFIG, halt=None, discard=print, requests=requests
    )
    return Chat(Route(model), gateway, Account(None, "forecast", "forecast"))


def forecast_of(
    question,
    *chats,
    snapshot=None,
    fits=(),
    outside=None,
    draws=3,
    premortem=False,
    claims=CLAIMS,
    **task_fields,
):
    framed = frame_scenarios(question, [], None)
    models = {chat.route.model: chat for chat in chats}
    settings = ForecastSettings(
        models=tuple(models), draws=draws, premortem=premortem, reads_markets=True
    )
    task = Task(question, framed, claims, outside, **task_fields)
    return make_forecast(task, snapshot or MarketSnapshot(), fits, settings, models)


def odds(*probabilities, decisive=()):
    return {
        "reasoning": "",
        "decisive": decisive,
        "probabilities": dict(enumerate(probabilities, 1)),
    }


def percentiles(p10, p50, p90):
    return {"reasoning": "", "p10": p10, "p50": p50, "p90": p90}


def check(question, forecast):
    """It passes what `verify` asks of forecast.json, and each stage is coherent."""
    files = PackFiles({"question.json": question.to_bytes(), "forecast.json": forecast.to_bytes()})
    assert forecast_problems(files) == []
    for stage in ("probability", "from_evidence", "without_market"):
        column = [getattr(scenario, stage) for scenario in forecast.scenarios]
        assert math.isclose(sum(column), 1)
        assert all(0 < probability < 1 for probability in column)
