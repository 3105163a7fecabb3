"""Settings that are read live, from FORECASTLE_* variables and then forecastle.toml.

The user's own settings are the flags, the variables and the home's file. They are kept apart from
the working folder's, since only they may say where the user's keys are sent.
"""

import os
import tomllib
from datetime import date
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PrivateAttr,
    SecretStr,
    ValidationError,
    field_validator,
)
from pydantic_settings import (
    BaseSettings,
    NoDecode,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    SettingsError,
    TomlConfigSettingsSource,
)

from resources.web.settings import Url, WebConfig, check_url
from schemas.intake import Depth
from schemas.model_names import ModelStage, parse_efforts, plain_name
from schemas.stops import BadInput

FILE_NAME = "forecastle.toml"
DEFAULT_HOME = "~/.forecastle"


Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Price(NamedTuple):
    """In dollars for a million tokens."""

    input: float
    output: float
    cached_input: float


def _efforts(value: object) -> dict[str, str]:
    """Reads a table by stage, a list, or a text such as "low,forecast=high"."""
    if isinstance(value, dict):
        value = [f"{stage}={effort}" for stage, effort in value.items()]
    items = value if isinstance(value, list) else str(value).replace(",", " ").split()
    return parse_efforts(map(str, items))


class ModelConfig(BaseModel):
    """One model's own settings. Prices are in dollars for a million tokens."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    base_url: Url | None = None
    api_key_env: str | None = Field(default=None, pattern=r"^[A-Z_][A-Z0-9_]*$")
    input_price: Dollars | None = None
    output_price: Dollars | None = None
    cached_input_price: Dollars | None = None
    concurrency: int | None = Field(default=None, ge=1)
    knowledge_cutoff: date | None = None


class Config(BaseSettings, WebConfig):
    model_config = SettingsConfigDict(
        env_prefix="FORECASTLE_", env_ignore_empty=True, extra="forbid", frozen=True
    )

    home: Path = Path(DEFAULT_HOME)
    depth: Depth | None = None
    model: str = "local"
    fast_model: str | None = None
    fallback_model: str | None = None
    ensemble: tuple[str, ...] = ()
    stage_models: dict[ModelStage, str] = Field(default_factory=dict)
    effort: Annotated[dict[str, str], NoDecode, BeforeValidator(_efforts)] = Field(
        default_factory=dict
    )

    base_url: Url | None = None
    api_key: SecretStr | None = None
    input_price: Dollars | None = None
    output_price: Dollars | None = None
    cached_input_price: Dollars | None = None
    concurrency: int = Field(default=10, ge=1)  # a standard simulation makes nine calls a round
    models: dict[str, ModelConfig] = Field(default_factory=dict)

    # Each replaces a provider's usual address.
    openai_url: Url | None = None
    anthropic_url: Url | None = None
    gemini_url: Url | None = None
    deepseek_url: Url | None = None
    openrouter_url: Url | None = None
    azure_url: Url | None = None
    ollama_url: Url | None = None
    vllm_url: Url | None = None

    # Exports show these.
    analyst: str | None = None
    firm: str | None = None
    disclaimer: str | None = None

    app_url: Url = "http://127.0.0.1:8300"  # where Dagster's UI links to a question's page
    graph_url: SecretStr | None = None  # it may hold a password
    webhook_url: SecretStr | None = None
    timeout: float = Field(default=120, gt=0, allow_inf_nan=False)
    patience: float = Field(default=120, ge=0, allow_inf_nan=False)
    backoff: float = Field(default=1, gt=0, allow_inf_nan=False)
    max_cost: Dollars | None = None
    max_tokens: int | None = Field(default=None, ge=0)
    dry_run: bool = False
    replay: bool = False
    research_only: bool = False

    _flags: frozenset[str] = PrivateAttr(frozenset())
    _folder_keys: tuple[tuple[str | None, SecretStr], ...] = PrivateAttr(())

    @property
    def was_given_a_cap(self) -> bool:
        """Whether this very command set a cap, and not a variable or a file."""
        return not self._flags.isdisjoint({"max_tokens", "max_cost"})

    @property
    def folder_keys(self) -> tuple[tuple[str | None, SecretStr], ...]:
        """Each `api_key` in the working folder's files, after the `base_url` beside it."""
        return self._folder_keys

    @property
    def home_is_folders_choice(self) -> bool:
        """Whether the working folder's file chose the home, which is then not trusted."""
        return _home_file() in _folder_files()

    @property
    def sends_calls(self) -> bool:
        return not (self.dry_run or self.replay)

    @property
    def graph_address(self) -> str | None:
        return self.graph_url.get_secret_value() if self.graph_url else None

    @property
    def model_choice(self) -> dict[str, Any]:
        roles = {"model", "fast_model", "fallback_model", "stage_models", "ensemble", "effort"}
        return self.model_dump(include=roles)

    def of(self, model: str) -> ModelConfig:
        return self.models.get(plain_name(model), ModelConfig())

    def concurrency_of(self, model: str) -> int:
        return self.of(model).concurrency or self.concurrency

    def price_of(self, model: str) -> Price | None:
        """The price that the user has set, if any. Cached input costs no less unless they say."""
        for prices in (self.of(model), self):
            if prices.input_price is not None and prices.output_price is not None:
                cached = prices.cached_input_price
                paid_in = prices.input_price
                return Price(paid_in, prices.output_price, paid_in if cached is None else cached)
        return None

    @field_validator("graph_url")
    @classmethod
    def _of_a_server(cls, url: SecretStr | None) -> SecretStr | None:
        if url and not url.get_secret_value().startswith(("redis://", "rediss://", "unix://")):
            raise ValueError("it should look like redis://host:6379")
        return url

    @field_validator("webhook_url")
    @classmethod
    def _on_the_web(cls, url: SecretStr | None) -> SecretStr | None:
        return url and SecretStr(check_url(url.get_secret_value()))

    @field_validator("home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return home.expanduser().absolute()

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        files = TomlConfigSettingsSource(settings_cls, cls._files(), deep_merge=True)
        return init_settings, env_settings, files

    @classmethod
    def _files(cls) -> list[Path]:
        return [] if _home_file() in _folder_files() else [_home_file()]


class _WithFolder(Config):
    """The user's own settings, with the working folder's laid over the home's."""

    @classmethod
    def _files(cls) -> list[Path]:
        return [*super()._files(), *_folder_files()]


def _read(file: Path) -> dict[str, Any]:
    return TomlConfigSettingsSource(Config, file)()


def _file_in(home: object) -> Path:
    return Path(str(home)).expanduser().absolute() / FILE_NAME


def _home_file() -> Path:
    named = os.environ.get("FORECASTLE_HOME") or _read(Path(FILE_NAME)).get("home", DEFAULT_HOME)
    return _file_in(named)


def _folder_files() -> list[Path]:
    """The working folder's file, after that of any home of its own choosing.

    FORECASTLE_HOME does not vouch for such a home, since `forecastle ui` sets it for its children.
    """
    here, homes = _file_in("."), _home_file()
    named = _file_in(_read(here).get("home", DEFAULT_HOME))
    if named.resolve() == homes.resolve() != _file_in(DEFAULT_HOME).resolve():
        return [homes, here]
    return [] if here.resolve() == homes.resolve() else [here]


def _load(flags: dict[str, Any]) -> Config:
    config: Config = _WithFolder(**flags)
    config._own, config._flags = Config(**flags), frozenset(flags)
    config._folder_keys = tuple(
        (settings.get("base_url"), SecretStr(str(settings["api_key"])))
        for settings in map(_read, reversed(_folder_files()))
        if settings.get("api_key")
    )
    return config


def load_config(**flags: Any) -> Config:
    try:
        return _load(flags)
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise BadInput(f"{FILE_NAME} is not valid TOML: {error}.", "Correct the file.") from None
    except SettingsError as error:
        raise BadInput(f"A variable is wrong: {error}.", f"Set it in {FILE_NAME}.") from None
    except ValidationError as error:
        problem = error.errors()[0]  # not str(error), which would repeat a secret value
        name = ".".join(map(str, problem["loc"]))
        where = f"{name} in {FILE_NAME}"
        if "." not in name:
            where = f"FORECASTLE_{name.upper()}, or {where}"
        raise BadInput(
            f"The setting {name} is wrong: {problem['msg']}.",
            f"Correct `{name}`." if name in flags else f"Correct {where}.",
        ) from None
