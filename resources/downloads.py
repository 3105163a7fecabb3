"""Finds a Hugging Face model in the local cache, and downloads it only if it is missing."""

import tomllib
from contextlib import suppress
from pathlib import Path

from resources.runtime.progress import log
from schemas.stops import Pause

WEIGHTS = "model.safetensors"
SMALL_FILES = ["*.json", "*.txt", "spm.model"]
OTHER_RUNTIMES = ["onnx/*", "openvino/*"]
REVISIONS = Path(__file__).with_name("model_revisions.toml")


def revision_of(repository: str) -> str | None:
    """The pinned commit. A model that the user names has none, and so is taken at its latest."""
    return tomllib.loads(REVISIONS.read_text(encoding="utf-8")).get(repository)


def downloaded(repository: str) -> Path | None:
    from huggingface_hub import snapshot_download

    revision = revision_of(repository)
    with suppress(OSError, ValueError):
        folder = Path(snapshot_download(repository, revision=revision, local_files_only=True))
        return folder if (folder / WEIGHTS).exists() else None
    return None


def download(repository: str) -> Path:
    from huggingface_hub import hf_hub_download, snapshot_download

    if folder := downloaded(repository):
        return folder
    log.info("Downloading %s, once", repository)
    revision = revision_of(repository)
    try:
        # The weights come last, so that their presence proves a whole download.
        snapshot_download(
            repository,
            revision=revision,
            allow_patterns=SMALL_FILES,
            ignore_patterns=OTHER_RUNTIMES,
        )
        return Path(hf_hub_download(repository, WEIGHTS, revision=revision)).parent
    except (OSError, ValueError) as error:
        raise Pause(
            f"The model {repository} could not be downloaded: {str(error).splitlines()[0]}",
            "Check the connection to huggingface.co and the free disk space, then run again.",
        ) from error
