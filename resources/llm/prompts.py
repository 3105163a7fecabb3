"""Prompts are Jinja text files. A line such as `[system]` or `[user]` starts each message."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from schemas.chat import Message

if TYPE_CHECKING:
    import jinja2

_ROLE_LINE = re.compile(r"^\[(system|user|assistant)\]\n", re.MULTILINE)


@dataclass(frozen=True)
class Prompt:
    path: Path

    @classmethod
    def beside(cls, module_file: str, name: str) -> "Prompt":
        return cls(Path(module_file).parent / "prompts" / f"{name}.txt")

    def messages(self, **values: object) -> tuple[Message, ...]:
        # Split before filling in, so that outside text cannot start a message of its own.
        _, *parts = _ROLE_LINE.split(self.path.read_text(encoding="utf-8"))
        return tuple(
            Message(role=role, content=_compiled(template).render(values).strip())
            for role, template in zip(parts[::2], parts[1::2], strict=True)
        )


@cache
def _compiled(template: str) -> "jinja2.Template":
    import jinja2

    environment = jinja2.Environment(trim_blocks=True, undefined=jinja2.StrictUndefined)
    return environment.from_string(template)
