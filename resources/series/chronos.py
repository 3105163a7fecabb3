"""Chronos-Bolt, a small pretrained model that forecasts a series from its values alone."""

import base64
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from resources.downloads import download, revision_of
from resources.storage.store import Store

MODEL = "amazon/chronos-bolt-small"
STEPS = 64
LEVELS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)

Floats = NDArray[np.float64]


def forecast(contexts: Sequence[Floats], store: Store) -> list[Floats]:
    """For each context, its quantiles by level (rows) and step ahead.

    The model works in single precision, so it is given standard scores. Its answers are kept in
    half precision, which hides nearly all differences between processors.
    """
    scales = [(context[-1], context.std()) for context in contexts]
    scores = [
        _packed((context - last) / (spread or 1), "<f4")
        for context, (last, spread) in zip(contexts, scales, strict=True)
    ]
    answers = store.recall_or_compute("readings", f"{MODEL}@{revision_of(MODEL)}", scores, _predict)
    return [
        last + spread * _unpacked(answer, "<f2").reshape(len(LEVELS), STEPS)
        for answer, (last, spread) in zip(answers, scales, strict=True)
    ]


def _predict(contexts: list[str]) -> list[str]:
    import torch

    tensors = [torch.tensor(_unpacked(context, "<f4"), dtype=torch.float32) for context in contexts]
    return [_packed(answer.numpy(), "<f2") for answer in _pipeline().predict(tensors, STEPS)]


@cache
def _pipeline() -> Any:
    from chronos import ChronosBoltPipeline

    return ChronosBoltPipeline.from_pretrained(str(download(MODEL)))


def _packed(values: Floats, precision: str) -> str:
    return base64.b64encode(values.astype(precision).tobytes()).decode()


def _unpacked(text: str, precision: str) -> Floats:
    return np.frombuffer(base64.b64decode(text), precision).astype(np.float64)
