"""A hosted run in a new home, and the first `status` over 1,000 keys, beside the first release."""

import json
import os
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.first_release import COMMAND_LINE, Cost, both_versions, cost_of, ratios
from benchmarks.many_keys import copied_keys
from benchmarks.measure import ask_on_real_documents, standin_environment
from resources.storage.home import Home
from tests.standin import StandIn

ASK = [*COMMAND_LINE, *ask_on_real_documents("quick")[1:]]
PAIRS = 3  # the versions take turns, since a shared processor's speed drifts


def hosted_run(source: Path, home: Path, server: StandIn) -> Cost:
    return cost_of(ASK, source, os.environ | standin_environment(home, server))


def first_status(source: Path, home: Path, server: StandIn) -> Cost:
    """No key's cached status holds: either it was copied from another key, or the code is new."""
    env = os.environ | standin_environment(home, server)
    return cost_of([*COMMAND_LINE, "status", "--json"], source, env)


def with_states(cost: Cost) -> dict[str, object]:
    return {**cost.figures(), "states": Counter(key["state"] for key in json.loads(cost.output))}


def main(scratch: Path, server: StandIn) -> dict[str, object]:
    sources = both_versions(scratch)
    pairs = []
    for number in range(PAIRS):
        homes = {name: scratch / f"home-{number}-of-{name}" for name in sources}
        runs = {name: hosted_run(sources[name], homes[name], server) for name in sources}
        pairs.append(
            {name: cost.figures() for name, cost in runs.items()}
            | {"ratios": ratios(runs["this_one"], runs["first_release"])}
        )
    for home in homes.values():
        list(copied_keys(Home(home)))
    first, unchanged = (first_status(sources[name], homes[name], server) for name in sources)
    upgraded = first_status(sources["this_one"], homes["first_release"], server)
    return {
        "hosted_runs": pairs,
        "first_status": {
            "first_release": with_states(first),
            "after_upgrading_from_it": with_states(upgraded) | {"ratios": ratios(upgraded, first)},
            "with_every_key_current": with_states(unchanged) | {"ratios": ratios(unchanged, first)},
        },
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, StandIn() as standin:
        print(json.dumps(main(Path(folder), standin), indent=2))
