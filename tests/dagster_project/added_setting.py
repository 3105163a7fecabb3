"""Declares one more setting, gives it through each front end, and prints what was saved.

It runs in a process of its own, since the front ends are made when they are imported.
"""

import importlib.util
import json
import sys
from pathlib import Path

DECLARATION = '    client: str | None = Field(default=None, description="Who it is for.")\n'
QUESTION = "Will the harbour plan pass by 31 March 2025?"


def declare():
    spec = importlib.util.find_spec("schemas.intake")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    source, anchor = Path(spec.origin).read_text(), "    premortem: bool"
    exec(source.replace(anchor, DECLARATION + anchor, 1), module.__dict__)


def main(docs):
    declare()
    import dagster as dg
    from typer.testing import CliRunner

    import dagster_project as api
    from dagster_project.cli import app
    from resources.config import load_config
    from resources.storage.home import Home
    from resources.storage.key_folder import KeyFolder
    from sensors.ask import ask_job

    # A cap of one token pauses each run once its key is saved.
    ask = ["ask", "--docs", docs, "--as-of", "2025-01-02", "--max-tokens", "1"]
    CliRunner().invoke(app, [*ask, QUESTION, "--id", "flag", "--client", "by flag"])
    Path("questions.csv").write_text(f"id,question,client\nfile,{QUESTION},by file\n")
    CliRunner().invoke(app, [*ask, "--file", "questions.csv"])
    api.ask(QUESTION, id="api", docs=docs, as_of="2025-01-02", max_tokens=1, client="by api")
    form = {"question": QUESTION, "id": "form", "docs": [docs], "as_of": "2025-01-02"}
    ask_job.execute_in_process(
        {"ops": {"register": {"config": form | {"client": "by form"}}}},
        instance=dg.DagsterInstance.ephemeral(),
    )
    home = Home(load_config().home)
    saved = {key: KeyFolder(home, key).registration().settings.client for key in home.key_names()}
    print(json.dumps(saved))


if __name__ == "__main__":
    main(sys.argv[1])
