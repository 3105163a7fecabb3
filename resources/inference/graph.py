"""Builds an ONNX graph one operation at a time, and opens it in ONNX Runtime."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

Array = NDArray[Any]
Value = str  # the name of an input, a constant or an operation's result

FUSED = "com.microsoft"  # the domain of ONNX Runtime's own operations
OPSETS = {"": 20, FUSED: 1}
IR_VERSION = 10


class Graph:
    def __init__(self, inputs: Mapping[Value, type[np.generic]]) -> None:
        self._inputs = inputs
        self._nodes: list[NodeProto] = []
        self._constants: dict[Value, Array] = {}

    def apply(self, operation: str, *operands: Value | Array, **attributes: Any) -> Value:
        """Adds one of ONNX's operations. An array among its operands becomes a constant."""
        names = [o if isinstance(o, str) else self._constant(o) for o in operands]
        result = f"{operation}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(operation, names, [result], **attributes))
        return result

    def session(self, output: Value, *, keeps_memory: bool) -> Any:
        """A session that computes on the calling thread, and that threads may share.

        With `keeps_memory` it is a little faster, and holds on to what its longest text needed.
        """
        # Weights are handed over as they are. Inside the model they would be copied three times.
        weights = {name: array for name, array in self._constants.items() if array.ndim > 1}
        constants = [
            _placeholder(name, array) if name in weights else numpy_helper.from_array(array, name)
            for name, array in self._constants.items()
        ]
        inputs = [
            helper.make_tensor_value_info(name, _element_type(kind), None)
            for name, kind in self._inputs.items()
        ]
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
        model = helper.make_model(
            helper.make_graph(self._nodes, "encoder", inputs, outputs, constants),
            opset_imports=[helper.make_opsetid(*opset) for opset in OPSETS.items()],
            ir_version=IR_VERSION,
        )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # it plans for one shape, and every text has its own
        options.enable_cpu_mem_arena = keeps_memory
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(array) for array in weights.values()]
        options.add_external_initializers(list(weights), values)
        return onnxruntime.InferenceSession(
            model.SerializeToString(), options, providers=["CPUExecutionProvider"]
        )

    def _constant(self, array: Array) -> Value:
        name = f"constant_{len(self._constants)}"
        self._constants[name] = np.asarray(array, order="C")
        return name


def _placeholder(name: Value, array: Array) -> TensorProto:
    tensor = TensorProto(name=name, dims=array.shape, data_type=_element_type(array.dtype))
    tensor.data_location = TensorProto.EXTERNAL
    tensor.external_data.add(key="location", value=name)
    return tensor


def _element_type(kind: Any) -> int:
    return helper.np_dtype_to_tensor_dtype(np.dtype(kind))
