"""How an agent's turn is decided: by the model's tool call, or for a small model by a policy."""

import random
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, Protocol

from assets.simulation.secrecy import Secrets
from resources.llm.chat import Chat
from resources.llm.errors import Unusable
from resources.llm.prompts import Prompt
from resources.llm.replies import check_is_prose
from resources.text.languages import language_of
from schemas.base import Disclosure
from schemas.chat import ChatRequest, Message
from schemas.disclosures import disclosure
from schemas.simulation import Decision, Post, Role, Round, SimulationConfig, Turn

TURN = Prompt.beside(__file__, "turn")
SMALL_POST = Prompt.beside(__file__, "small_post")
MAX_TEXT_CHARACTERS = 1_000
POLICY_WEIGHTS = {"create_comment": 2, "create_post": 1, "like_post": 6, "do_nothing": 1}


@dataclass(frozen=True)
class Scene:
    """What agents know beyond their feeds. It stands in for a memory, which would only grow."""

    period: Round
    mood: str = ""
    last_words: Mapping[str, str] = field(default_factory=dict)


class Decider(Protocol):
    @property
    def disclosures(self) -> tuple[Disclosure, ...]: ...

    def decide(self, turn: Turn, scene: Scene) -> Decision: ...


def decider_for(config: SimulationConfig, chat: Chat) -> Decider:
    return SeededPolicy(config, chat) if chat.is_small else ToolCaller(config, chat)


@dataclass(frozen=True)
class ToolCaller:
    config: SimulationConfig
    chat: Chat
    disclosures: tuple[Disclosure, ...] = ()

    def decide(self, turn: Turn, scene: Scene) -> Decision:
        feed = {f"post {post.post_id} on {turn.platform.title()}": post for post in turn.feed}
        try:
            return self.chat.with_what_fits(feed, partial(self._choose, turn, scene))
        except Unusable as failure:
            return _failed(failure.cause)

    def _choose(self, turn: Turn, scene: Scene, feed: list[Post]) -> Decision:
        role = Message(role="system", content=turn.system_message)
        request = ChatRequest(
            messages=(
                role,
                *TURN.messages(topic=self.config.topic, turn=turn, scene=scene, feed=feed),
            ),
            tools=tuple(tool for tool in turn.tools if feed or "post_id" not in _parameters(tool)),
            max_tokens=400,
            temperature=0.7,
            draw=self.config.seed,
        )
        return self.chat.call_tool(request, partial(_checked, turn, self._secrets[turn.actor_id]))

    @cached_property
    def _secrets(self) -> dict[str, Secrets]:
        roles = self.config.roles
        public = [self.config.topic, *(text for r in roles for text in (r.name, *r.statements))]
        return defaultdict(
            Secrets, {r.actor_id: Secrets.of(r.secrets, public) for r in roles if r.secrets}
        )


def _checked(turn: Turn, secrets: Secrets, name: str, arguments: dict[str, Any]) -> Decision:
    offered = {tool["function"]["name"]: _parameters(tool) for tool in turn.tools}
    if name not in offered:
        raise ValueError(f"the tools are {', '.join(offered)}")
    post_id = arguments.get("post_id") if "post_id" in offered[name] else None
    text = arguments.get("content") if "content" in offered[name] else ""
    if "post_id" in offered[name] and str(post_id) not in {str(post.post_id) for post in turn.feed}:
        raise ValueError("that post is not in the feed")
    if not isinstance(text, str) or ("content" in offered[name] and not text.strip()):
        raise ValueError("the content is missing")
    check_is_prose(text)
    if secrets.are_in(text):
        raise ValueError("the content gives away what you alone know")
    return Decision(action=name, post_id=post_id, text=text.strip()[:MAX_TEXT_CHARACTERS])


def _parameters(tool: dict[str, Any]) -> set[str]:
    return set(tool["function"]["parameters"].get("properties", ()))


def _failed(cause: str) -> Decision:
    return Decision(action="none", failure=cause)


@dataclass(frozen=True)
class SeededPolicy:
    config: SimulationConfig
    chat: Chat
    disclosures: tuple[Disclosure, ...] = (disclosure("actions_by_chance"),)

    def decide(self, turn: Turn, scene: Scene) -> Decision:
        chance = random.Random(f"{self.config.seed} {turn.round} {turn.platform} {turn.actor_id}")
        role = next(role for role in self.config.roles if role.actor_id == turn.actor_id)
        others = [post for post in turn.feed if post.author != role.name]
        (action,) = chance.choices(list(POLICY_WEIGHTS), list(POLICY_WEIGHTS.values()))
        if not others or action == "create_post":
            return self._write("create_post", role, turn, None)
        post = chance.choice(others)
        if action == "create_comment":
            return self._write(action, role, turn, post)
        return Decision(action=action, post_id=post.post_id if action == "like_post" else None)

    def _write(self, action: str, role: Role, turn: Turn, post: Post | None) -> Decision:
        if not role.statements:  # all that it knows is private
            return Decision(action="do_nothing")
        statement = role.statements[(turn.round - 1) % len(role.statements)]
        text = reworded(
            role, statement, self.config.topic, self.config.seed + turn.round, self.chat
        )
        if not text:
            return _failed("The model wrote nothing.")
        return Decision(action=action, post_id=post.post_id if post else None, text=text)


def reworded(role: Role, statement: str, topic: str, draw: int, chat: Chat) -> str:
    if language_of(statement) == "zh":  # which the small model cannot write
        return statement
    request = ChatRequest(
        messages=SMALL_POST.messages(role=role, statement=_main_sentence(statement, topic)),
        max_tokens=60,
        temperature=0.3,
        draw=draw,
        stop=('"', "\n"),
    )
    reply = chat.complete(request)
    return _whole_sentences(reply.text) if reply.truncated else reply.text.strip()


def _main_sentence(statement: str, topic: str) -> str:
    """A small model copies all that it is given, a few tokens a second."""
    wanted = set(re.findall(r"\b\w{4}", topic.lower()))
    sentences = re.split(r"(?<=[a-z]{3}[.!?]) (?=[A-Z])", statement)
    return max(sentences, key=lambda sentence: sum(part in sentence.lower() for part in wanted))


def _whole_sentences(text: str) -> str:
    finished = re.match(r".*[.!?](?=\s)", text)
    return finished[0].strip() if finished else f"{text.strip()}…"
