"""What computing in 8 bits does to the embedder's vectors, on real passages."""

import json

import numpy as np

from assets.research.passages import cut_passages
from benchmarks.measure import SHARED
from resources.encoders import EMBEDDER, download
from resources.inference.checkpoint import Checkpoint
from resources.inference.models import Embedder
from resources.inference.transformer import Bert

NEIGHBOURS = 20


def nearest(similarities: np.ndarray) -> list[set[int]]:
    """Each passage's nearest neighbours, other than itself."""
    return [set(row[1 : NEIGHBOURS + 1]) for row in np.argsort(-similarities)]


def main() -> None:
    texts = [path.read_text() for path in sorted((SHARED / "fomc-2024-09" / "docs").glob("*.txt"))]
    passages = dict.fromkeys(text[start:end] for text in texts for start, end in cut_passages(text))
    embedder = Embedder(download(EMBEDDER))
    quantised = np.array([embedder.vector(passage) for passage in passages])
    embedder._forward = Bert(Checkpoint(download(EMBEDDER)), "embedding")
    exact = np.array([embedder.vector(passage) for passage in passages])
    cosines, ours, true = (quantised * exact).sum(axis=1), quantised @ quantised.T, exact @ exact.T
    kept = [len(a & b) / NEIGHBOURS for a, b in zip(nearest(ours), nearest(true), strict=True)]
    figures = {
        "mean_cosine": cosines.mean(),
        "worst_cosine": cosines.min(),
        "mean_change_in_similarity": np.abs(ours - true).mean(),
        "neighbours_kept": np.mean(kept),
    }
    rounded = {name: round(float(value), 3) for name, value in figures.items()}
    print(json.dumps({"passages": len(passages), **rounded}, indent=2))


if __name__ == "__main__":
    main()
