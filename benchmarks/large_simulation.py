"""A hundred actors on the stand-in: prompt size, memory, and time against bare OASIS."""

import asyncio
import json
import logging
import os
import sys
import tempfile
from contextlib import chdir
from statistics import fmean

from benchmarks.measure import measured
from tests.assets.simulation.stage import council, play
from tests.standin import StandIn
from tests.standin.answers import task_of

ACTORS = 100
ROUNDS = (10, 20, 30)


def ours(url: str, rounds: int, folder: str) -> None:
    from tests.resources.llm.asking import open_chat

    play(council(ACTORS, rounds), open_chat(folder, base_url=url))


async def bare(url: str, rounds: int) -> None:
    """OASIS's own loop on the same steps, tools and server, with memory reset so as to be flat."""
    import oasis
    from camel.models import OpenAICompatibleModel
    from camel.models.stub_model import StubTokenCounter
    from camel.prompts import TextPrompt
    from oasis.social_platform.channel import Channel

    from resources.oasis.platforms import ACTIONS

    logging.disable(logging.CRITICAL)
    config, sites = council(ACTORS, rounds), {}
    model = OpenAICompatibleModel("standin", url=url, api_key="-", token_counter=StubTokenCounter())
    for name, actions in ACTIONS.items():
        graph = oasis.AgentGraph()
        for number, role in enumerate(config.roles):
            about = oasis.UserInfo(
                f"u{number}", role.name, role.name, {"role": role.system_message}
            )
            tools = list(map(oasis.ActionType, actions))
            graph.add_agent(
                oasis.SocialAgent(
                    number, about, TextPrompt("{role}"), model=model, available_actions=tools
                )
            )
        ranking = "reddit" if name == "reddit" else "random"
        platform = oasis.Platform(
            f"{name}.db", Channel(), recsys_type=ranking, refresh_rec_post_count=4
        )
        sites[name] = oasis.make(agent_graph=graph, platform=platform, database_path=f"{name}.db")
        await sites[name].reset()
    for period in config.rounds:
        for name, active in config.active(period.number).items():
            agents = [sites[name].agent_graph.get_agent(int(actor[4:])) for actor in active]
            for agent in agents:
                agent.reset()
            await sites[name].step({agent: oasis.LLMAction() for agent in agents})
    for site in sites.values():
        await site.close()


def measure(way: str, rounds: int) -> dict[str, object]:
    with StandIn() as server:
        command = [sys.executable, "-m", __spec__.name, way, server.url, str(rounds)]
        run = measured([*command], {})
    sizes = [
        exchange.response.body["usage"]["prompt_tokens"]
        for exchange in server.exchanges
        if task_of(exchange.request) == "tools"
    ]
    by_round = [round(fmean(sizes[n * ACTORS : (n + 1) * ACTORS])) for n in (4, rounds - 1)]
    return {
        "agent_calls": len(sizes),
        "seconds": round(run.seconds, 1),
        "peak_gb": round(run.peak_gb, 2),
        "prompt_tokens_in_the_fifth_and_last_rounds": by_round,
    }


if __name__ == "__main__" and sys.argv[1:]:
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        os.environ["OASIS_DB_PATH"] = f"{scratch}/oasis.db"
        if sys.argv[1] == "ours":
            ours(sys.argv[2], int(sys.argv[3]), scratch)
        else:
            asyncio.run(bare(sys.argv[2], int(sys.argv[3])))
elif __name__ == "__main__":
    figures = {f"{rounds} rounds": measure("ours", rounds) for rounds in ROUNDS}
    print(json.dumps({**figures, "bare": measure("bare", ROUNDS[-1])}, indent=2))
