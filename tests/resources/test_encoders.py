"""Our forward passes, against those of the library that the models were published for."""

import numpy as np
import pytest

from resources import encoders as models
from resources.downloads import download, revision_of
from resources.encoders import MULTILINGUAL, Encoders
from resources.storage.home import Home

NEWS = "Lina Khan's Federal Trade Commission cleared Amgen's purchase of Horizon in São Paulo."
LONG = " ".join(f"Rates rose by {n} points in week {n % 7}." for n in range(80))  # past any limit
ENGLISH = [NEWS, "  The deal is off.\n", "", "Prices rose 4.2% 📈 [SEP] in the U.S."]
FOREIGN = ["Die Bank hat den Zins im März gesenkt.", "美联储九月降息五十个基点。", ""]


def published(model):
    """The model's folder, with the settings that only the reference reads."""
    from huggingface_hub import snapshot_download

    download(model)
    return snapshot_download(
        model, revision=revision_of(model), allow_patterns="*.json", ignore_patterns="onnx/*"
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "texts"),
    [
        (models.EMBEDDER, ENGLISH),
        pytest.param(MULTILINGUAL[models.EMBEDDER], FOREIGN, marks=pytest.mark.full),
    ],
)
def test_an_eight_bit_vector_is_close_to_the_exact_one(model, texts, encoders):
    from sentence_transformers import SentenceTransformer

    texts = [*texts, LONG]
    reference = SentenceTransformer(str(published(model)), device="cpu")
    exact = reference.encode(texts, batch_size=1, normalize_embeddings=True)
    ours = np.array(Encoders(encoders.store, model != models.EMBEDDER).embed(texts))
    assert np.linalg.norm(ours, axis=1) == pytest.approx(1, abs=1e-3)
    assert (ours * exact).sum(axis=1).min() > 0.99


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "texts"),
    [
        (models.RERANKER, [*ENGLISH, LONG]),
        (models.SCREENER, [NEWS, LONG]),
        (models.CHECKER, ENGLISH),
        (MULTILINGUAL[models.RERANKER], FOREIGN),
        pytest.param(MULTILINGUAL[models.CHECKER], FOREIGN, marks=pytest.mark.full),
    ],
)
def test_a_pairs_logits_are_the_published_models(model, texts):
    from sentence_transformers import CrossEncoder

    pairs = [(text, "The bank cut its rate.") for text in texts]
    reference = CrossEncoder(str(published(model)), max_length=512, device="cpu")
    exact = reference.predict(pairs, 1, activation_fct=lambda logits: logits)
    ours = [models._cross_encoder(model).logits(pair) for pair in pairs]
    assert np.ravel(ours) == pytest.approx(exact.ravel(), abs=1e-3)


@pytest.mark.slow
def test_names_are_those_that_the_published_model_finds(encoders):
    from transformers import pipeline

    texts = [*ENGLISH, "Powell met Lagarde, Bailey and Ueda at Jackson Hole; so did Rolls-Royce."]
    reference = pipeline("ner", str(published(models.NAME_FINDER)), aggregation_strategy="first")
    for ours, exact in zip(encoders.find_names(texts), reference(texts), strict=True):
        assert [name[:3] for name in ours] == [
            (n["start"], n["end"], n["entity_group"]) for n in exact
        ]
        assert [name.confidence for name in ours] == pytest.approx(
            [n["score"] for n in exact], abs=0.006
        )


def test_a_vector_depends_on_neither_its_batch_nor_the_threads(tmp_path, monkeypatch, own_readings):
    together, alone = (Encoders(Home(tmp_path / name).store) for name in ("together", "alone"))
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    vectors = together.embed([*ENGLISH, LONG])
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    assert np.array_equal([alone.embed([text])[0] for text in [*ENGLISH, LONG]], vectors)
