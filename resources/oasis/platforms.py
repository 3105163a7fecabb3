"""Twitter and Reddit as OASIS platforms. Only the child imports it: OASIS logs on import."""

import asyncio
import re
from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from typing import Any

import oasis
from camel.models.stub_model import StubModel
from camel.prompts import TextPrompt
from camel.types import ModelType
from oasis.clock.clock import Clock
from oasis.social_platform.channel import Channel

from schemas.base import sha256
from schemas.simulation import Action, Decision, Platform, Post, SimulationConfig, Turn

# All 29 of OASIS's tools would cost 3,600 tokens a call.
ACTIONS: dict[Platform, tuple[str, ...]] = {
    "twitter": ("create_post", "create_comment", "like_post", "repost", "do_nothing"),
    "reddit": ("create_post", "create_comment", "like_post", "dislike_post", "do_nothing"),
}
FEED_POSTS = 3
FEED_COMMENTS = 2
FEED_CHARACTERS = 400
_REPOST_PREAMBLE = re.compile(r"^User \d+ reposted a post from User \d+\. Repost content: ")


class StepClock(Clock):  # type: ignore[misc]
    """Simulated time, which moves only when told to."""

    now = datetime.min

    def time_transfer(self, now_time: datetime, start_time: datetime) -> datetime:
        return self.now


class FastChannel(Channel):  # type: ignore[misc]
    """Polls for replies without the 0.1-second sleep of OASIS's own channel."""

    async def read_from_send_queue(self, message_id: str) -> Any:
        while not (message := await self.send_dict.pop(message_id)):
            await asyncio.sleep(0)
        return message


@dataclass
class SimulatedSite:
    """One platform with its agents, on which turns are offered and actions performed."""

    platform: Platform
    env: Any
    agents: dict[str, Any]
    tools: tuple[dict[str, Any], ...]
    config: SimulationConfig
    posts: dict[int, Action] = field(default_factory=dict)  # by the id that OASIS gave each

    @classmethod
    async def open(cls, platform: Platform, config: SimulationConfig) -> "SimulatedSite":
        graph = oasis.AgentGraph()
        agents = {}
        for number, role in enumerate(config.roles):
            agents[role.actor_id] = _agent(number, role.name, role.system_message, platform)
            graph.add_agent(agents[role.actor_id])
        backend = oasis.Platform(
            db_path=f"{platform}.db",
            channel=FastChannel(),
            sandbox_clock=StepClock(),
            # Twitter's own recommender needs a large model, and without it shows empty feeds.
            recsys_type="reddit" if platform == "reddit" else "random",
            show_score=platform == "reddit",
            allow_self_rating=False,
            refresh_rec_post_count=FEED_POSTS,
            max_rec_post_len=2 * FEED_POSTS,
        )
        env = oasis.make(agent_graph=graph, platform=backend, database_path=backend.db_path)
        await env.reset()
        tools = next(iter(agents.values())).action_tools
        return cls(platform, env, agents, tuple(map(_brief_schema, tools)), config)

    def role_digests(self) -> dict[str, str]:
        return {name: sha256(a.system_message.content.encode()) for name, a in self.agents.items()}

    async def turns(self, number: int) -> list[Turn]:
        await self.env.platform.update_rec_table()
        return [
            Turn(
                round=number,
                day=self.config.rounds[number - 1].day,
                platform=self.platform,
                actor_id=actor_id,
                system_message=self.agents[actor_id].system_message.content,
                feed=await self._feed(self.agents[actor_id]),
                tools=self.tools,
            )
            for actor_id in self.config.active(number)[self.platform]
        ]

    async def act(self, turn: Turn, decision: Decision) -> Action:
        target = self.posts.get(decision.post_id or 0)
        agent_id = self.agents[turn.actor_id].social_agent_id
        action = Action(
            **dict(decision),
            **turn.model_dump(include={"round", "day", "platform", "actor_id"}),
            action_id=f"sim-{self.config.seed}-{turn.round}{self.platform[0]}{agent_id + 1}",
            seed=self.config.seed,
            target_id=target and target.action_id,
            target_author=target and self.agents[target.actor_id].user_info.name,
        )
        return action.model_copy(update={"failure": await self.perform(action)})

    async def perform(self, action: Action) -> str | None:
        """Performs an action and returns any failure, which `env.step` would hide.

        `env.step` would also rank every feed again.
        """
        if action.failure:
            return action.failure
        clock = self.env.platform.sandbox_clock
        clock.now = datetime.combine(action.day, time(9)) + timedelta(seconds=action.round)
        given = {"post_id": action.post_id, "content": action.text}
        method = getattr(self.agents[action.actor_id].env.action, action.action)
        result = await method(**{name: value for name, value in given.items() if value})
        if result["success"] and action.action in ("create_post", "repost"):
            self.posts[result["post_id"]] = action
        return None if result["success"] else str(result["error"])

    async def _feed(self, agent: Any) -> tuple[Post, ...]:
        posts = (await agent.env.action.refresh()).get("posts", [])
        # OASIS records each feed, and reads every such record again whenever it ranks posts.
        self.env.platform.db.execute("DELETE FROM trace WHERE action = 'refresh'")
        return tuple(
            Post(
                post_id=post["post_id"],
                author=self._name(post["user_id"]),
                day=self.posts[post["post_id"]].day,
                text=_REPOST_PREAMBLE.sub("Reposted: ", post["content"])[:FEED_CHARACTERS],
                comments=tuple(
                    f"{self._name(comment['user_id'])}: {comment['content'][:FEED_CHARACTERS]}"
                    for comment in post["comments"][-FEED_COMMENTS:]
                ),
            )
            for post in posts
        )

    def _name(self, user_id: int) -> str:
        return str(self.env.agent_graph.get_agent(user_id).user_info.name)


def _agent(number: int, name: str, system_message: str, platform: Platform) -> Any:
    return oasis.SocialAgent(
        agent_id=number,
        user_info=oasis.UserInfo(f"user{number}", name, name, {"role": system_message}),
        user_info_template=TextPrompt("{role}"),  # OASIS's own would add demographics
        model=StubModel(ModelType.STUB),  # required, but never called: the owner decides
        available_actions=[oasis.ActionType(action) for action in ACTIONS[platform]],
    )


def _brief_schema(tool: Any) -> dict[str, Any]:
    """Returns a tool's schema. To save tokens, it has one line of description and bare types."""
    function = tool.get_openai_tool_schema()["function"]
    brief = {"name": function["name"], "description": function["description"].splitlines()[0]}
    parameters = function["parameters"]
    types = {name: {"type": schema["type"]} for name, schema in parameters["properties"].items()}
    return {
        "type": "function",
        "function": brief | {"parameters": parameters | {"properties": types}},
    }
