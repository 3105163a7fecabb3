"""Small local models for embedding, reranking, named-entity recognition and inference (NLI).

The English models are faster, so a multilingual one is used only for other languages.
"""

import base64
import math
import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from resources.downloads import download
from resources.runtime.progress import track
from resources.runtime.threads import core_count
from resources.storage.store import Store
from resources.text.chinese_names import chinese_names
from resources.text.languages import is_english, language_of

if TYPE_CHECKING:
    from resources.inference.graph import Array
    from resources.inference.models import Embedder, PairClassifier, Tagger

Item = TypeVar("Item")
Result = TypeVar("Result")

EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
NAME_FINDER = "dslim/bert-base-NER"
# Two NLI models: the larger checks written sentences, and the faster screens whole documents.
CHECKER = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
SCREENER = "cross-encoder/nli-deberta-v3-xsmall"
MULTILINGUAL = {
    EMBEDDER: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    RERANKER: "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
    CHECKER: "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli",
}
BATCH = 32
_model_lock = threading.Lock()  # a model is loaded once, and one batch takes every core


class Name(NamedTuple):
    start: int
    end: int
    kind: str  # PER, ORG, LOC or MISC
    confidence: float


class Odds(NamedTuple):
    """The probabilities that a premise entails a hypothesis, and that it contradicts it."""

    entailment: float
    contradiction: float

    @property
    def log_odds(self) -> float:
        """Of entailment over contradiction. It still tells something when both are unlikely."""
        return math.log(self.entailment / self.contradiction)


@dataclass(frozen=True)
class Encoders:
    store: Store
    is_multilingual: bool = False

    def suited_to(self, *texts: str) -> "Encoders":
        """Picks the embedder for these texts. Pick once: two models' vectors do not compare."""
        return self if is_english(*texts) else self.multilingual()

    def multilingual(self) -> "Encoders":
        return Encoders(self.store, is_multilingual=True)

    def embed(self, texts: Sequence[str]) -> "Array":
        """Returns a unit vector in each row, so that a dot product is a cosine similarity."""
        import numpy as np

        model = MULTILINGUAL[EMBEDDER] if self.is_multilingual else EMBEDDER
        packed = self._cached_batches(model, "Embedding passages", texts, _embed)
        return np.array([np.frombuffer(base64.b64decode(one), "<f2") for one in packed], float)

    def rank(self, query: str, texts: Sequence[str]) -> list[float]:
        """Scores how directly each text answers the query, from about -11 to 11."""
        model = RERANKER if is_english(query, *texts) else MULTILINGUAL[RERANKER]
        return self._cached_batches(model, "Ranking passages", [(query, t) for t in texts], _rank)

    def find_names(self, texts: Sequence[str]) -> list[list[Name]]:
        english = [text for text in texts if language_of(text) == "en"]
        read = self._cached_batches(NAME_FINDER, "Finding names", english, _find_names)
        found = {text: [Name(*n) for n in names] for text, names in zip(english, read, strict=True)}
        for text in set(texts) - found.keys():
            found[text] = [Name(*name, confidence=1) for name in chinese_names(text)]
        return [found[text] for text in texts]

    def check(self, pairs: Sequence[tuple[str, str]]) -> list[Odds]:
        """Returns the larger NLI model's ruling on each passage and statement."""
        return self._inferences(CHECKER, "Checking sentences", pairs)

    def conflict(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """Returns the probability that each first statement contradicts the second."""
        inferences = self._inferences(SCREENER, "Comparing claims", pairs)
        return [odds.contradiction for odds in inferences]

    def entailment_logs(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """Returns the log probability of entailment, to compare two unlikely statements."""
        inferences = self._inferences(SCREENER, "Sorting passages", pairs)
        return [math.log(max(odds.entailment, 1e-6)) for odds in inferences]

    def _inferences(self, english: str, label: str, pairs: Sequence[tuple[str, str]]) -> list[Odds]:
        found: dict[tuple[str, str], dict[str, float]] = {}
        for model in (english, MULTILINGUAL[CHECKER]):
            own = [pair for pair in pairs if is_english(*pair) == (model == english)]
            found.update(zip(own, self._cached_batches(model, label, own, _infer), strict=True))
        return [Odds(found[pair]["entailment"], found[pair]["contradiction"]) for pair in pairs]

    def _cached_batches(
        self,
        model: str,
        label: str,
        items: Sequence[Item],
        read: Callable[[str, list[Item]], Sequence[Result]],
    ) -> list[Result]:
        # Texts of like length keep every core busy. Each batch is stored as soon as it is done.
        ordered = sorted(dict.fromkeys(items), key=lambda item: len(str(item)))
        results: dict[Item, Result] = {}
        key, compute = readings_key(model), partial(read, model)
        for index, _ in enumerate(track(ordered, label, len(ordered))):
            if index % BATCH == 0:
                batch = ordered[index : index + BATCH]
                with _model_lock:
                    computed = self.store.recall_or_compute("readings", key, batch, compute)
                results.update(zip(batch, computed, strict=True))
        return [results[item] for item in items]


def readings_key(model: str) -> str:
    """What a model's results are stored under. An embedder's were once computed in 32 bits."""
    return f"{model}#int8" if model in (EMBEDDER, MULTILINGUAL[EMBEDDER]) else model


def _embed(model: str, texts: list[str]) -> list[str]:
    vectors = _on_every_core(_embedder(model).vector, texts)
    return [base64.b64encode(vector.astype("<f2").tobytes()).decode() for vector in vectors]


def _rank(model: str, pairs: list[tuple[str, str]]) -> list[float]:
    logits = _on_every_core(_cross_encoder(model).logits, pairs)
    return [round(float(score), 2) for (score,) in logits]


def _infer(model: str, pairs: list[tuple[str, str]]) -> list[dict[str, float]]:
    rulings = _on_every_core(_cross_encoder(model).probabilities, pairs)
    return [{label: float(f"{odds:.3g}") for label, odds in ruling.items()} for ruling in rulings]


def _find_names(model: str, texts: list[str]) -> list[list[Name]]:
    return [
        [Name(start, end, kind, round(confidence, 2)) for start, end, kind, confidence in names]
        for names in _on_every_core(_tagger(model).names, texts)
    ]


def _on_every_core(read: Callable[[Item], Result], items: list[Item]) -> list[Result]:
    """A thread for each core, unless the usual variable of numerical libraries allows fewer."""
    limit = os.environ.get("OMP_NUM_THREADS", "")
    with ThreadPoolExecutor((limit.isdecimal() and int(limit)) or core_count()) as pool:
        return list(pool.map(read, items))


@cache
def _embedder(repository: str) -> "Embedder":
    from resources.inference.models import Embedder

    return Embedder(download(repository))


@cache
def _cross_encoder(repository: str) -> "PairClassifier":
    from resources.inference.models import PairClassifier

    return PairClassifier(download(repository))


@cache
def _tagger(repository: str) -> "Tagger":
    from resources.inference.models import Tagger

    return Tagger(download(repository))
