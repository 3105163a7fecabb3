"""The exchanges behind one interface. What a forecast reads is stored, for replay."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime, time

from resources.markets import manifold, polymarket
from resources.web.client import Web
from resources.web.transport import Failure
from schemas.markets import Exchange, Listing, Listings, Market, Quote, Settlement

ADAPTERS = {"polymarket": polymarket, "manifold": manifold}


@dataclass(frozen=True)
class Markets:
    web: Web

    def search(self, exchange: Exchange, words: str, as_of: date) -> Listings:
        def ask() -> Listings:
            try:
                with _known_form():
                    return Listings(listings=ADAPTERS[exchange].search(self.web, words))
            except Failure as failure:
                return Listings(failure=str(failure))

        identity = [exchange, words, str(as_of)]
        return self.web.once("markets", identity, Listings, ask, lambda found: not found.failure)

    def quote(self, listing: Listing, as_of: date) -> Quote:
        """Its rules, and its price when the as-of date ended. Today's is its price now."""
        market = listing.market

        def ask() -> Quote:
            try:
                with _known_form():
                    lacks_rules = market.exchange == "manifold" and not market.rules
                    rules = (
                        manifold.rules(self.web, market.market_id) if lacks_rules else market.rules
                    )
                    return self._quote(listing, rules, as_of)
            except Failure as failure:
                return Quote(failure=str(failure))

        identity = ["quote", market.exchange, market.market_id, str(as_of)]
        return self.web.once("markets", identity, Quote, ask, lambda found: not found.failure)

    def price_now(self, market: Market) -> float:
        """Raises Failure when the exchange does."""
        with _known_form():
            return float(ADAPTERS[market.exchange].price_now(self.web, market.market_id))

    def settlement(self, market: Market) -> Settlement | None:
        """Raises Failure when the exchange does."""
        with _known_form():
            found: Settlement | None = ADAPTERS[market.exchange].settlement(
                self.web, market.market_id
            )
            return found

    def _quote(self, listing: Listing, rules: str, as_of: date) -> Quote:
        if as_of >= date.today():
            return Quote(rules=rules, price=listing.price, is_thin=listing.is_thin)
        if not listing.history_id:
            return Quote(rules=rules)
        # How much it has traded by now was not known then, so it is not taken for thin.
        adapter, moment = ADAPTERS[listing.market.exchange], datetime.combine(as_of, time.max, UTC)
        return Quote(rules=rules, price=adapter.price_at(self.web, listing.history_id, moment))


@contextmanager
def _known_form() -> Iterator[None]:
    try:
        yield
    except (LookupError, TypeError, AttributeError, ValueError):
        raise Failure("unavailable", "sent a reply of an unknown form") from None
