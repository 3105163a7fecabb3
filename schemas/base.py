"""What every contract shares: immutability, canonical bytes and content digests."""

import hashlib
import json
from collections.abc import Iterable
from operator import not_
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from schemas.stops import NewerFormat

Digest = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
Probability = Annotated[float, Field(ge=0, le=1)]
DisclosureKind = Literal["substitute", "gap"]


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def digest_of(value: object) -> str:
    """The digest of any JSON value, whatever the order of its keys."""
    return sha256(json.dumps(value, sort_keys=True).encode())


def content_id(prefix: str, *parts: object, length: int = 12) -> str:
    return f"{prefix}_{digest_of(parts)[:length]}"


class Record(BaseModel):
    """An immutable value that refuses unknown fields, and has canonical bytes and a digest."""

    # Validators are built on first use, since most commands need few of them.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def to_bytes(self) -> bytes:
        return self.model_dump_json(indent=2).encode() + b"\n"

    @property
    def digest(self) -> str:
        return sha256(self.to_bytes())


def json_lines(records: Iterable[Record]) -> bytes:
    # Many readers split lines at these characters too, so they are written as escapes.
    breaks = {ord(character): f"\\u{ord(character):04x}" for character in "\x85\u2028\u2029"}
    return "".join(f"{r.model_dump_json().translate(breaks)}\n" for r in records).encode()


class Stored(Record):
    """A record that has a file to itself."""

    format_version: Literal[1] = 1

    @field_validator("format_version", mode="before")
    @classmethod
    def _not_newer(cls, version: object) -> object:
        """Refuses a newer format. It is no ValueError, or it could be overwritten as damaged."""
        if isinstance(version, int) and version > cls.model_fields["format_version"].default:
            raise NewerFormat(
                f"A stored {cls.__name__} has format {version}, from a newer Forecastle.",
                "Upgrade Forecastle. Nothing was changed.",
            )
        return version


class Disclosure(Record):
    """Something that the report's reader must be told. `schemas.disclosures` makes them."""

    kind: DisclosureKind
    text: str = Field(description="In English")
    # Both are left out when empty, so that a record stored without them keeps its digest.
    code: str | None = Field(default=None, exclude_if=not_)
    parameters: dict[str, "Parameter"] = Field(default_factory=dict, exclude_if=not_)

    def __hash__(self) -> int:
        return hash(self.text)


Parameter = int | str | tuple[Disclosure, ...]


class Artifact(Stored):
    """An asset's content. It holds no clock time, path, key or usage: those are in its Build."""

    disclosures: tuple[Disclosure, ...] = ()

    @property
    def objects(self) -> Iterable[str]:
        """The digests that it has put in the store, without which it cannot be reused."""
        return ()
