"""Names a GGUF model file by its content, so that no digest or recording holds a path."""

from pathlib import Path

from resources.llm.names import is_local, kind_of, variant_of
from schemas.base import sha256
from schemas.stops import BadInput

SMALL_FILE_BYTES = 3_000_000_000
SAMPLES = 16
SAMPLE_BYTES = 65_536


def name_model_file(model: str, has_endpoint: bool) -> tuple[str, Path] | None:
    """Returns the model's name to save and its file, or None if it is not a GGUF file."""
    path = Path(variant_of(model) if is_local(model) else model).expanduser()
    if path.suffix.lower() != ".gguf" and kind_of(model) != "gguf":
        return None
    if has_endpoint and not is_local(model) and not path.exists():
        return None  # a server's name for its own file
    mark = content_hash(path)
    by_size = "local" if path.stat().st_size < SMALL_FILE_BYTES else "gguf"
    kind = kind_of(model) if is_local(model) else by_size
    return f"{kind}:{'_'.join(path.name.split())}#{mark}", path.resolve()


def content_hash(path: Path) -> str:
    """Hashes samples from all through the file, as reading gigabytes would slow each start."""
    try:
        size, samples = path.stat().st_size, []
        with path.open("rb") as file:
            for n in range(SAMPLES):
                file.seek(size * n // SAMPLES)
                samples.append(file.read(SAMPLE_BYTES))
    except OSError as error:
        raise BadInput(f"{path} cannot be opened: {error.strerror}.", "Correct `model`.") from None
    if not samples[0].startswith(b"GGUF"):
        raise BadInput(f"{path} is not a GGUF file.", "Download it again, or correct `model`.")
    return sha256(b"%d" % size + b"".join(samples))[:12]
