"""Seals forecasts from a made-up series. The assets are built without Dagster's seconds."""

import math
import random
from contextlib import closing

from assets.engine.reuse import produce
from assets.engine.run_context import RunContext
from assets.operations.registration import validate_questions
from dagster_project.stages import recipes
from resources.config import load_config
from resources.llm.gateway import Gateway
from schemas.requests import QuestionInput, SettingsOverrides

AS_OF = "2023-08-31"
KEY = f"widgets@{AS_OF}"
NUMBER = "What will the widget price be in November 2023?"
LEVEL = "Will the widget price be above 60 in November 2023?"
NAME = "Zorblax widget price"
LATEST = "58.37"  # for August 2023


def write_series(path, later=(61.5, 62.5)):
    """Four years of months up to the as-of date, and then the `later` ones."""
    chance = random.Random(0)
    values = [round(50 + n / 6 + 2 * math.sin(n / 2) + chance.gauss(0, 1), 2) for n in range(47)]
    months = [f"{2019 + (n + 8) // 12}-{(n + 8) % 12 + 1:02}" for n in range(60)]
    rows = [f"{m},{v}" for m, v in zip(months, [*values, LATEST, *later], strict=False)]
    path.write_text("\n".join([f"month,{NAME}", *rows]) + "\n")
    return path


def seal(user, question=NUMBER, as_of=AS_OF, **settings):
    """Builds every asset of the key, and gives its latest pack."""
    asked = QuestionInput(question, id="widgets", as_of=as_of)
    overrides = SettingsOverrides.of_arguments({"depth": "quick", "simulate": False} | settings)
    with user.acting(), closing(Gateway(config := load_config())) as gateway:
        (request,) = validate_questions([asked], overrides, config)
        request.save()
        run = RunContext(gateway, request.key_folder.key)
        for recipe in recipes():
            produce(recipe, run, recipe.resources_from(run) | {"oasis": None})
    return request.key_folder.latest_pack()
