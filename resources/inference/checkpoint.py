"""A Hugging Face checkpoint's configuration, weights and tokenizer."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import BertWordPieceTokenizer, Tokenizer

from resources.downloads import WEIGHTS
from resources.inference.graph import Array

HEADER_SIZE_BYTES = 8
PRECISIONS = {"F16": "<f2", "F32": "<f4"}


class Checkpoint:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        # The file is mapped, which the safetensors library cannot do for NumPy. So nothing is
        # copied, and only the rows of a vocabulary that are used are read.
        file = np.asarray(np.memmap(folder / WEIGHTS, mode="r"))
        start = HEADER_SIZE_BYTES + int.from_bytes(file[:HEADER_SIZE_BYTES], "little")
        self._data = file[start:]
        # The encoder's weights are named after the architecture, if the model also has a head.
        self._entries = {
            name.removeprefix("bert.").removeprefix("roberta.").removeprefix("deberta."): entry
            for name, entry in json.loads(file[HEADER_SIZE_BYTES:start].tobytes()).items()
        }
        self.config = self.json("config.json")

    def stored(self, name: str) -> Array:
        """A tensor in the precision that it was saved in."""
        entry = self._entries[name]
        data = self._data[slice(*entry["data_offsets"])]
        return data.view(PRECISIONS[entry["dtype"]]).reshape(entry["shape"])

    def weights(self, name: str) -> Array:
        return self.stored(name).astype(np.float32, copy=False)

    def weight_and_bias(self, layer: str) -> tuple[Array, Array]:
        return self.weights(f"{layer}.weight"), self.weights(f"{layer}.bias")

    def tokenizer(self, max_tokens: int) -> Any:
        if (file := self._folder / "tokenizer.json").exists():
            tokenizer = Tokenizer.from_file(str(file))
        else:
            lowercase = self.json("tokenizer_config.json")["do_lower_case"]
            tokenizer = BertWordPieceTokenizer(str(self._folder / "vocab.txt"), lowercase=lowercase)
        tokenizer.no_padding()
        tokenizer.enable_truncation(max_tokens)
        return tokenizer

    def json(self, name: str) -> Any:
        return json.loads((self._folder / name).read_text(encoding="utf-8"))
