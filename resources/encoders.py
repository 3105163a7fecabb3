"""Small local models for embedding, reranking, named-entity recognition and inference (NLI).

The English models are faster, so a multilingual one is used only for other languages.
"""

import base64
import math
import struct
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple, TypeVar

from resources.downloads import download
from resources.runtime.progress import track
from resources.storage.store import Store
from resources.text.chinese_names import chinese_names
from resources.text.languages import is_english, language_of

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
PADDED_TOGETHER = 8  # of a batch, whose shorter pairs would otherwise be mostly padding
_model_lock = threading.Lock()  # a tokenizer cannot be shared, and one batch takes every core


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

    def embed(self, texts: Sequence[str]) -> list[tuple[float, ...]]:
        """Returns unit vectors, so that a dot product is a cosine similarity."""
        model = MULTILINGUAL[EMBEDDER] if self.is_multilingual else EMBEDDER
        packed = self._cached_batches(model, "Embedding passages", texts, _embed)
        return [struct.unpack(f"<{len(b) // 2}e", b) for b in map(base64.b64decode, packed)]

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
        # Batches of like length waste least on padding; each is stored as soon as it is done.
        ordered = sorted(dict.fromkeys(items), key=lambda item: len(str(item)))
        results: dict[Item, Result] = {}
        compute = partial(read, model)
        for index, _ in enumerate(track(ordered, label, len(ordered))):
            if index % BATCH == 0:
                batch = ordered[index : index + BATCH]
                with _model_lock:
                    computed = self.store.recall_or_compute("readings", model, batch, compute)
                results.update(zip(batch, computed, strict=True))
        return [results[item] for item in items]


def _embed(model: str, texts: list[str]) -> list[str]:
    vectors = _embedder(model).encode(texts, normalize_embeddings=True, show_progress_bar=False)
    return [base64.b64encode(vector.astype("<f2").tobytes()).decode() for vector in vectors]


def _rank(model: str, pairs: list[tuple[str, str]]) -> list[float]:
    scores = _cross_encoder(model).predict(
        pairs, PADDED_TOGETHER, activation_fct=lambda logits: logits, show_progress_bar=False
    )
    return [round(float(score), 2) for score in scores]


def _infer(model: str, pairs: list[tuple[str, str]]) -> list[dict[str, float]]:
    checker = _cross_encoder(model)
    odds = checker.predict(pairs, PADDED_TOGETHER, apply_softmax=True, show_progress_bar=False)
    labels = checker.config.label2id
    return [{label: float(f"{row[n]:.3g}") for label, n in labels.items()} for row in odds]


def _find_names(model: str, texts: list[str]) -> list[list[Name]]:
    return [
        [Name(n["start"], n["end"], n["entity_group"], round(float(n["score"]), 2)) for n in names]
        for names in _ner_pipeline(model)(texts)
    ]


@cache
def _embedder(repository: str) -> Any:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(str(download(repository)), device="cpu")


@cache
def _cross_encoder(repository: str) -> Any:
    from sentence_transformers import CrossEncoder

    return CrossEncoder(str(download(repository)), max_length=512, device="cpu")


@cache
def _ner_pipeline(repository: str) -> Any:
    import transformers

    transformers.logging.set_verbosity_error()  # it warns of a pooler that this task never uses
    folder = str(download(repository))
    return transformers.pipeline("ner", folder, aggregation_strategy="first", device="cpu")
