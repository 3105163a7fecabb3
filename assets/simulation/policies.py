"""Decides a simulated actor's turns and answers: by a capable model, or by seeded chance."""

import random
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

from assets.simulation.secrecy import Secrets
from resources.encoders import Encoders
from resources.llm.chat import Chat
from resources.llm.errors import Unusable
from resources.llm.prompts import Prompt
from resources.llm.replies import check_is_prose
from resources.oasis.interviews import interview
from resources.text.languages import language_of
from schemas.chat import ChatRequest, Message
from schemas.simulation import Action, Decision, Post, Role, Round, SimulationConfig, Turn

TURN = Prompt.beside(__file__, "turn")
SMALL_POST = Prompt.beside(__file__, "small_post")
MAX_TEXT_CHARACTERS = 1_000
POST_CHARACTERS = 280
MIN_ANSWER_RANK = -9
NOTHING_TO_SAY = "I have said nothing on that."
POLICY_WEIGHTS = {"create_comment": 2, "create_post": 1, "like_post": 6, "do_nothing": 1}


@dataclass(frozen=True)
class Scene:
    """What agents know beyond their feeds. It replaces a memory, which would grow each round."""

    period: Round
    mood: str = ""
    last_words: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class ToolCaller:
    """The capable model plays each actor, and acts by calling one of OASIS's tools."""

    config: SimulationConfig
    chat: Chat

    def decide(self, turn: Turn, scene: Scene) -> Decision:
        feed = {f"post {post.post_id} on {turn.platform.title()}": post for post in turn.feed}
        try:
            return self.chat.with_what_fits(feed, partial(self._choose, turn, scene))
        except Unusable as failure:
            return Decision(action="none", failure=failure.cause)

    def answer(self, role: Role, question: str, actions: Sequence[Action], _: Encoders) -> str:
        return interview(role, question, self.config, actions, self.chat)

    def _choose(self, turn: Turn, scene: Scene, feed: list[Post]) -> Decision:
        role = Message(role="system", content=turn.system_message)
        prompt = TURN.messages(topic=self.config.topic, turn=turn, scene=scene, feed=feed)
        request = ChatRequest(
            messages=(role, *prompt),
            tools=tuple(tool for tool in turn.tools if feed or "post_id" not in _parameters(tool)),
            max_tokens=400,
            temperature=0.7,
            draw=self.config.seed,
        )
        secrets = self._secrets.get(turn.actor_id, Secrets())
        return self.chat.call_tool(request, partial(_parse_call, turn, secrets))

    @cached_property
    def _secrets(self) -> dict[str, Secrets]:
        roles = self.config.roles
        public = [self.config.topic, *(text for r in roles for text in (r.name, *r.statements))]
        return {role.actor_id: Secrets.of(role.secrets, public) for role in roles if role.secrets}


def _parse_call(turn: Turn, secrets: Secrets, name: str, arguments: dict[str, Any]) -> Decision:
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


@dataclass(frozen=True)
class SeededPolicy:
    """Seeded chance picks each action, and the small model only rewords the actor's statements."""

    config: SimulationConfig
    chat: Chat

    def decide(self, turn: Turn, scene: Scene) -> Decision:
        rng = random.Random(f"{self.config.seed} {turn.round} {turn.platform} {turn.actor_id}")
        role = next(role for role in self.config.roles if role.actor_id == turn.actor_id)
        others = [post for post in turn.feed if post.author != role.name]
        (action,) = rng.choices(list(POLICY_WEIGHTS), list(POLICY_WEIGHTS.values()))
        if not others or action == "create_post":
            return self._write("create_post", role, turn, None)
        post = rng.choice(others)
        if action == "create_comment":
            return self._write(action, role, turn, post)
        return Decision(action=action, post_id=post.post_id if action == "like_post" else None)

    def answer(self, role: Role, question: str, _: Sequence[Action], encoders: Encoders) -> str:
        """Rewords the actor's statement that is most relevant to the question, if any is."""
        ranked = zip(encoders.rank(question, role.statements), role.statements, strict=True)
        rank, statement = max(ranked, default=(MIN_ANSWER_RANK, ""))
        if rank <= MIN_ANSWER_RANK:
            return NOTHING_TO_SAY
        return _reworded(role, statement, question, 0, self.chat)

    def _write(self, action: str, role: Role, turn: Turn, post: Post | None) -> Decision:
        if not role.statements:  # all that it knows is private
            return Decision(action="do_nothing")
        statement = role.statements[(turn.round - 1) % len(role.statements)]
        draw = self.config.seed + turn.round
        if not (text := _reworded(role, statement, self.config.topic, draw, self.chat)):
            return Decision(action="none", failure="The model wrote nothing.")
        return Decision(action=action, post_id=post.post_id if post else None, text=text)


def _reworded(role: Role, statement: str, topic: str, draw: int, chat: Chat) -> str:
    """The statement as a post. The model would only copy a short sentence of the actor's own."""
    if language_of(statement) == "zh":  # which the small model cannot write
        return statement
    sentence = _main_sentence(statement, topic)
    if statement in role.quotes and len(sentence) <= POST_CHARACTERS:
        return sentence
    request = ChatRequest(
        messages=SMALL_POST.messages(role=role, statement=sentence),
        max_tokens=60,
        temperature=0.3,
        draw=draw,
        stop=('"', "\n"),
    )
    reply = chat.complete(request)
    return _whole_sentences(reply.text) if reply.truncated else reply.text.strip()


def _main_sentence(statement: str, topic: str) -> str:
    """The sentence closest to the topic. The small model slowly copies all that it is given."""
    wanted = set(re.findall(r"\b\w{4}", topic.lower()))
    sentences = re.split(r"(?<=[a-z]{3}[.!?]) (?=[A-Z])", statement)
    return max(sentences, key=lambda sentence: sum(part in sentence.lower() for part in wanted))


def _whole_sentences(text: str) -> str:
    finished = re.match(r".*[.!?](?=\s)", text)
    return finished[0].strip() if finished else f"{text.strip()}…"
