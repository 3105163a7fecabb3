"""Gives an asset its chat models by name, each charged to that asset's account."""

from dataclasses import dataclass

from resources.llm.account import Account
from resources.llm.chat import Chat
from resources.llm.gateway import Gateway, Route
from resources.llm.names import is_small
from schemas.intake import Settings


@dataclass(frozen=True)
class ChatModels:
    gateway: Gateway
    settings: Settings
    account: Account

    def __getitem__(self, model: str) -> Chat:
        fallback = self.settings.fallback_model
        usable = None if is_small(model) or fallback == model else fallback
        return Chat(Route(model, usable, self.settings.model_files), self.gateway, self.account)
