"""What a service uses when its caller names no home: the one that the live settings give."""

from resources.config import Config, load_config
from resources.storage.home import Home
from schemas.requests import RunOptions


def home_of(config: Config | None = None) -> Home:
    return Home((config or load_config()).home)


def config_for(options: RunOptions) -> Config:
    """The live settings with a run's options laid over them."""
    return load_config(**options.model_dump(exclude_defaults=True))
