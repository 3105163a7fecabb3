"""Caps that hold with calls in flight: a call starts only if the most it could use still fits."""

import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from resources.config import Config
from resources.home import Home
from resources.limiter import POLL_SECONDS
from resources.models.names import runs_here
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


@dataclass(eq=False)
class Reservation:
    """It is charged in full unless the caller says what the call really used."""

    usage: Usage


class Budget:
    """Its account is kept in files, so that it holds for every process that is given its folder."""

    def __init__(self, config: Config, name: str) -> None:
        self._max_tokens, self._max_cost = config.max_tokens, config.max_cost
        home = Home(config.home)
        self._folder, self._staging = home.budgets / name, home.staging

    @contextmanager
    def reserve(self, most: Usage) -> Iterator[Reservation]:
        reservation = Reservation(most)
        if self._max_tokens is None and self._max_cost is None:
            yield reservation
            return
        self._folder.mkdir(parents=True, exist_ok=True)
        file = self._folder / f"{uuid.uuid4().hex}.held"
        with FileLock(file.with_suffix(".alive")):
            # Calls in flight will use less than they reserved, so it is worth waiting for them.
            while not self._hold(file, most):
                time.sleep(POLL_SECONDS)
            try:
                yield reservation
            finally:
                with FileLock(self._folder / "lock"):
                    self._settle(file, reservation.usage)

    def _hold(self, file: Path, most: Usage) -> bool:
        with FileLock(self._folder / "lock"):
            in_flight = list(self._in_flight())
            spent = _usage_in(self._folder / "spent")
            if not (cap := self._cap_passed_by(sum(in_flight, spent + most))):
                self._staging.write(file, most.to_bytes(), durable=False)
            elif not in_flight:
                raise self._pause(cap, most, spent)
            return not cap

    def _in_flight(self) -> Iterator[Usage]:
        """What a killed process had reserved may well have been billed, and so is charged."""
        for file in list(self._folder.glob("*.held")):
            try:
                with FileLock(file.with_suffix(".alive"), timeout=0):
                    self._settle(file, _usage_in(file))
            except Timeout:
                yield _usage_in(file)

    def _settle(self, file: Path, used: Usage) -> None:
        spent = _usage_in(self._folder / "spent") + used
        self._staging.write(self._folder / "spent", spent.to_bytes(), durable=False)
        file.unlink()
        file.with_suffix(".alive").unlink(missing_ok=True)

    def _cap_passed_by(self, total: Usage) -> str | None:
        if self._max_tokens is not None and total.tokens > self._max_tokens:
            return f"--max-tokens {self._max_tokens}"
        if self._max_cost is not None and (total.cost_usd or 0) > self._max_cost:
            return f"--max-cost {self._max_cost:g}"
        return None

    def _pause(self, cap: str, most: Usage, spent: Usage) -> Pause:
        return Pause(
            f"The next call could pass {cap}: it may take up to {most.amount}, and "
            f"{spent.amount} are used.",
            f"Run the key again with a higher {cap.split()[0]}; no finished call is repeated.",
        )


def _usage_in(file: Path) -> Usage:
    return Usage.model_validate_json(file.read_bytes()) if file.exists() else Usage()
