"""The forward pass of BERT, XLM-RoBERTa and DeBERTa-v3 over one text.

A text is read alone. So nothing is spent on padding, and no result depends on its neighbours.
"""

from typing import Any, Literal

import numpy as np

from resources.inference.checkpoint import Checkpoint
from resources.inference.graph import Array, Value
from resources.inference.layers import STATES, DebertaLayers, Layers

# What is returned: a unit vector, the text's logits, or each token's logits.
Head = Literal["embedding", "text", "tokens"]


class Bert:
    """Each layer is a session of its own, so that loading copies only one layer at a time.

    A quantised model is small enough to be one session, which is faster.
    """

    LAYERS = Layers
    TABLES: tuple[str, ...] = ("word", "token_type", "position")
    FIRST_POSITION = 0
    TEXT_HEAD = ("pooler.dense", "Tanh", "classifier")

    def __init__(self, checkpoint: Checkpoint, head: Head, *, is_quantised: bool = False) -> None:
        self._config = checkpoint.config
        self._tables = [checkpoint.stored(f"embeddings.{t}_embeddings.weight") for t in self.TABLES]
        self._sessions = []
        count = self._config["num_hidden_layers"]
        per_session = count if is_quantised else 1
        for first in range(0, count, per_session):
            layers, end = self.LAYERS(checkpoint, is_quantised), first + per_session
            states = STATES if first else layers.normalised(STATES, "embeddings.LayerNorm")
            for number in range(first, end):
                first_token_only = number == count - 1 and head == "text"
                states = layers.encoder_layer(states, f"encoder.layer.{number}", first_token_only)
            output = self._head(head, layers, states) if end == count else states
            self._sessions.append(layers.graph.session(output, keeps_memory=is_quantised))

    def __call__(self, tokens: Any) -> Array:
        """Reads a tokenizer's encoding of a text, or of a pair."""
        inputs = self._inputs(tokens)
        for session in self._sessions:
            (inputs[STATES],) = session.run(None, inputs)
        return inputs[STATES]

    def _inputs(self, tokens: Any) -> dict[Value, Array]:
        words, types, positions = self._tables
        places = positions[self.FIRST_POSITION :][: len(tokens)]
        return {STATES: words[tokens.ids] + types[tokens.type_ids] + places}

    def _head(self, head: Head, layers: Layers, states: Value) -> Value:
        apply = layers.graph.apply
        if head == "embedding":
            return apply("LpNormalization", apply("ReduceMean", states, np.array([0])))
        if head == "tokens":
            return layers.linear(states, "classifier")
        pooler, activation, classifier = self.TEXT_HEAD
        return layers.linear(apply(activation, layers.linear(states, pooler)), classifier)


class XlmRoberta(Bert):
    FIRST_POSITION = 2
    TEXT_HEAD = ("classifier.dense", "Tanh", "classifier.out_proj")


class Deberta(Bert):
    """It has no absolute positions. Attention scores the distance between two tokens instead."""

    LAYERS = DebertaLayers
    TABLES = ("word",)
    TEXT_HEAD = ("pooler.dense", "Gelu", "classifier")

    def _inputs(self, tokens: Any) -> dict[Value, Array]:
        """`buckets` are those that a text of this length uses, so that no other is scored."""
        count, places = len(tokens), np.arange(len(tokens))
        buckets, index = np.unique(self._bucket(np.arange(1 - count, count)), return_inverse=True)
        of_pair = index[places[:, None] - places + count - 1]
        return {
            STATES: self._tables[0][tokens.ids].astype(np.float32),
            "buckets": buckets,
            "bucket_of_pair": np.tile(of_pair, (self._config["num_attention_heads"], 1, 1)),
        }

    def _bucket(self, distances: Array) -> Array:
        """A short distance has a bucket of its own, and longer ones share on a log scale."""
        span, longest = self._config["position_buckets"], self._config["max_position_embeddings"]
        exact, size = span // 2, np.abs(distances)
        share = np.log(np.maximum(size, exact) / exact) / np.log((longest - 1) / exact)
        bucket = np.where(size <= exact, size, exact + np.ceil(share * (exact - 1)))
        signed: Array = np.sign(distances) * bucket.astype(np.int64)
        numbered: Array = np.clip(span + signed, 0, 2 * span - 1)
        return numbered


ARCHITECTURES = {"bert": Bert, "xlm-roberta": XlmRoberta, "deberta-v2": Deberta}
