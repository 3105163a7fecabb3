"""Caps that hold with calls in flight: a call starts only if the most it could use still fits."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from filelock import FileLock

from resources.config import Config
from resources.llm.names import runs_here
from resources.runtime.limiter import POLL_SECONDS
from resources.storage.home import Home
from resources.storage.in_flight import InFlight
from schemas.base import Record
from schemas.builds import Usage
from schemas.stops import BadInput, Pause


def priced(
    model: str, config: Config, input_tokens: int, output_tokens: int, calls: int = 1
) -> Usage:
    price = (0.0, 0.0) if runs_here(model) else config.price_of(model)
    cost = None if price is None else (input_tokens * price[0] + output_tokens * price[1]) / 1e6
    return Usage(
        model_calls=calls, input_tokens=input_tokens, output_tokens=output_tokens, cost_usd=cost
    )


def require_price(model: str, config: Config) -> None:
    if config.max_cost is not None and priced(model, config, 0, 0).cost_usd is None:
        raise BadInput(
            f"A cost cap cannot be kept, because the price of {model} is unknown.",
            f"Add input_price and output_price, in dollars for a million tokens, under "
            f'[models."{model}"] '
            "in forecastle.toml, or set FORECASTLE_INPUT_PRICE and FORECASTLE_OUTPUT_PRICE.",
        )


class CapReached(Pause):
    """The next call does not fit, even with none in flight."""


class Bound(Record):
    """What a call may use. It starts alone if `most` fits, and beside others if `worst` does."""

    most: Usage
    worst: Usage


def exactly(allowed: Usage) -> Bound:
    return Bound(most=allowed, worst=allowed)


@dataclass(eq=False)
class Reservation:
    """The caller says what the call used. If its process is killed, the most is charged."""

    usage: Usage


class Budget:
    """Its account is kept in files, so that it holds for every process that is given its folder."""

    def __init__(self, config: Config, name: str) -> None:
        self.name = name
        self._max_tokens, self._max_cost = config.max_tokens, config.max_cost
        home = Home(config.home)
        self._folder, self._staging = home.budgets / name, home.staging
        self._spent_file = home.budgets / f"{name}.spent"  # `clean` spares it: a key may need it
        self._in_flight = InFlight(self._folder, Bound)

    @contextmanager
    def reserve(
        self, allowed: Usage, bound: Callable[[Usage], Bound] = exactly
    ) -> Iterator[Reservation]:
        """`bound` is asked afresh after each wait, since the calls that end may change it."""
        reservation = Reservation(Usage())
        if self._max_tokens is None and self._max_cost is None:
            yield reservation
            return
        self._folder.mkdir(parents=True, exist_ok=True)
        with ExitStack() as held:
            # Calls in flight will use less than they reserved, so it is worth waiting for them.
            while True:
                with FileLock(self._folder / "lock"):
                    if self._has_room(wanted := bound(allowed)):
                        held.enter_context(self._in_flight.holding(wanted))
                        break
                time.sleep(POLL_SECONDS)
            try:
                yield reservation
            finally:
                with FileLock(self._folder / "lock"):
                    self._charge(reservation.usage)
                    held.close()

    def _has_room(self, wanted: Bound) -> bool:
        in_flight = [bound.worst.known for bound in self._in_flight.alive()]
        self._in_flight.sweep(lambda killed: self._charge(killed.most))
        spent = self._spent()
        if in_flight:
            return not self._cap_passed_by(sum(in_flight, spent + wanted.worst))
        if cap := self._cap_passed_by(spent + wanted.most):
            raise self._pause(*cap, wanted.most, spent)
        return True

    def _spent(self) -> Usage:
        file = self._spent_file
        return Usage.model_validate_json(file.read_bytes()) if file.exists() else Usage()

    def _charge(self, used: Usage) -> None:
        spent = self._spent() + used.known
        self._staging.write(self._spent_file, spent.to_bytes(), durable=False)

    def _cap_passed_by(self, total: Usage) -> tuple[str, str] | None:
        """The name of the cap that this total is over, and its size in words."""
        if self._max_tokens is not None and total.tokens > self._max_tokens:
            return "max_tokens", f"{self._max_tokens:,} tokens"
        if self._max_cost is not None and (total.cost_usd or 0) > self._max_cost:
            return "max_cost", f"${self._max_cost:g}"
        return None

    def _pause(self, name: str, size: str, most: Usage, spent: Usage) -> CapReached:
        return CapReached(
            f"The next call could pass the cap of {size}: it may take up to {most.amount}, and "
            f"{spent.amount} are used.",
            f"Run the key again with a higher `{name}`; no finished call is repeated.",
        )
