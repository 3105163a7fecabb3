"""A transformer's layers as ONNX operations, with a checkpoint's weights."""

import math
from collections.abc import Sequence

import numpy as np

from resources.inference.checkpoint import Checkpoint
from resources.inference.graph import FUSED, Array, Graph, Value

STATES = "states"  # the input that has a row for each token
# Processors without VNNI add two products in 16 bits, which larger weights could overflow.
MAX_QUANTISED_WEIGHT = 64


class Layers:
    """Adds BERT's layers to a graph. Each method takes a layer's name in the checkpoint."""

    INPUTS: tuple[tuple[Value, type[np.generic]], ...] = ((STATES, np.float32),)
    PROJECTIONS = ("query", "key", "value")

    def __init__(self, checkpoint: Checkpoint, is_quantised: bool) -> None:
        self.graph = Graph(dict(self.INPUTS))
        self._checkpoint = checkpoint
        self._is_quantised = is_quantised
        self._heads: int = checkpoint.config["num_attention_heads"]
        self._head_size: int = checkpoint.config["hidden_size"] // self._heads

    def encoder_layer(self, states: Value, layer: str, first_token_only: bool) -> Value:
        apply = self.graph.apply
        attended = self._attention(states, f"{layer}.attention.self")
        if first_token_only:
            states, attended = (apply("Gather", rows, np.array([0])) for rows in (states, attended))
        states = self._added(states, attended, f"{layer}.attention.output")
        widened = apply("Gelu", self.linear(states, f"{layer}.intermediate.dense"))
        return self._added(states, widened, f"{layer}.output")

    def normalised(self, states: Value | Array, layer: str) -> Value:
        weight, bias = self._checkpoint.weight_and_bias(layer)
        epsilon = self._checkpoint.config["layer_norm_eps"]
        return self.graph.apply("LayerNormalization", states, weight, bias, epsilon=epsilon)

    def linear(self, states: Value, *layers: str) -> Value:
        """The results of one or more linear layers, side by side."""
        weights, biases = zip(*map(self._checkpoint.weight_and_bias, layers), strict=True)
        weight = np.vstack(weights) if len(layers) > 1 else weights[0]  # stacking would copy it
        bias = np.hstack(biases)
        if self._is_quantised:
            return self.graph.apply("Add", self._quantised_product(states, weight), bias)
        return self.graph.apply("Gemm", states, weight, bias, transB=1)

    def _attention(self, states: Value, layer: str) -> Value:
        apply = self.graph.apply
        query, key, value = self._projections(states, layer, self.PROJECTIONS)
        shares = apply("Softmax", self._scores(query, key, layer))
        by_token = apply("Transpose", apply("MatMul", shares, value), perm=[1, 0, 2])
        return apply("Reshape", by_token, np.array([0, -1]))

    def _scores(self, query: Value, key: Value, layer: str) -> Value:
        return self._dot_products(query, key, 1 / math.sqrt(self._head_size))

    def _dot_products(self, rows: Value, columns: Value, scale: float) -> Value:
        return self.graph.apply("FusedMatMul", rows, columns, transB=1, alpha=scale, domain=FUSED)

    def _projections(self, states: Value, layer: str, names: Sequence[str]) -> list[Value]:
        """Each is shaped (head, token, feature). They are computed in one product."""
        apply = self.graph.apply
        joined = self.linear(states, *(f"{layer}.{name}" for name in names))
        split = apply("Reshape", joined, np.array([-1, len(names), self._heads, self._head_size]))
        stacked = apply("Transpose", split, perm=[1, 2, 0, 3])
        return [apply("Gather", stacked, np.array(n)) for n in range(len(names))]

    def _added(self, residual: Value, states: Value, layer: str) -> Value:
        total = self.graph.apply("Add", self.linear(states, f"{layer}.dense"), residual)
        return self.normalised(total, f"{layer}.LayerNorm")

    def _quantised_product(self, states: Value, weight: Array) -> Value:
        """Multiplies in 8 bits, after evening out the few large values that would use them up.

        Each token has a scale of its own. So has each feature of the residual stream, whose
        large features are those with small weights.
        """
        apply = self.graph.apply
        if len(weight) > weight.shape[1]:  # a widening layer reads the residual stream
            spread = np.quantile(np.abs(weight), 0.25, axis=0).astype(np.float32)
            states, weight = apply("Mul", states, spread), weight / spread
        steps = np.abs(weight).max(axis=1) / MAX_QUANTISED_WEIGHT
        whole = np.rint(weight.T / steps).astype(np.int8)
        sizes = apply("ReduceMax", apply("Abs", states), np.array([1]))
        scaled = apply("Mul", states, apply("Reciprocal", sizes))
        product = apply("DynamicQuantizeMatMul", scaled, whole, steps, domain=FUSED)
        return apply("Mul", product, sizes)


class DebertaLayers(Layers):
    INPUTS = (*Layers.INPUTS, ("buckets", np.int64), ("bucket_of_pair", np.int64))
    PROJECTIONS = ("query_proj", "key_proj", "value_proj")

    def _scores(self, query: Value, key: Value, layer: str) -> Value:
        apply, scale = self.graph.apply, 1 / math.sqrt(3 * self._head_size)
        table = self._checkpoint.weights("encoder.rel_embeddings.weight")
        distances = self.normalised(table, "encoder.LayerNorm")
        # These projections are of constants, so ONNX Runtime works them out once, as it loads.
        distance_query, distance_key = (
            apply("Gather", projection, "buckets", axis=1)
            for projection in self._projections(distances, layer, self.PROJECTIONS[:2])
        )
        to_distance = self._dot_products(query, distance_key, scale)
        from_distance = self._dot_products(distance_query, key, scale)
        return apply(
            "Sum",
            self._dot_products(query, key, scale),
            apply("GatherElements", to_distance, "bucket_of_pair", axis=2),
            apply("GatherElements", from_distance, "bucket_of_pair", axis=1),
        )
