"""Helpers that write a report's prose from a sealed home."""

import json
from dataclasses import fields

from assets.publication.writing.inputs import WriterInputs
from assets.publication.writing.writers import writer_for
from resources.storage.home import Home
from resources.storage.key_folder import KeyFolder
from tests.standin.answers import completion, task_of
from tests.standin.server import Response
from tests.support import KEY


def inputs_of(user):
    key_folder = KeyFolder(Home(user.home), KEY)
    return WriterInputs(
        **{f.name: key_folder.artifact(f.name, f.type) for f in fields(WriterInputs)}
    )


def write_prose(inputs, graphs, encoders, chat):
    return writer_for(chat.route.model).prose(inputs, graphs, encoders, chat)


def replying(task, reply):
    return lambda request: (
        Response(completion(request, json.dumps(reply))) if task_of(request) == task else None
    )


def asked(standin, task):
    return [str(e.request["messages"]) for e in standin.exchanges if task_of(e.request) == task]
