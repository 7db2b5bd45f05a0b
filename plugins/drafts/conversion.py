"""Turns Whisper's weights, as Hugging Face's safetensors, into an 8-bit CTranslate2 model without PyTorch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors import SafetensorError, safe_open
from tokenizers import Tokenizer

UNREADABLE = (ValueError, KeyError, TypeError, SafetensorError)
"""What `convert` raises for files that are damaged, or of another kind of model."""


def convert(source: Path, target: Path) -> None:
    config, decoding = (
        json.loads((source / name).read_bytes()) for name in ("config.json", "generation_config.json")
    )
    if config.get("model_type") != "whisper":
        raise ValueError("it is not a Whisper model")
    layers, heads = config["decoder_layers"], config["decoder_attention_heads"]
    spec: Any = WhisperSpec(config["encoder_layers"], config["encoder_attention_heads"], layers, heads)
    with safe_open(source / "model.safetensors", "numpy") as file:
        _fill(spec, _Weights(file))
    spec.config.suppress_ids = decoding.get("suppress_tokens") or []
    spec.config.suppress_ids_begin = decoding.get("begin_suppress_tokens") or []
    spec.config.lang_ids = sorted(decoding.get("lang_to_id", {}).values())
    later_heads = [(layer, head) for layer in range(layers // 2, layers) for head in range(heads)]
    spec.config.alignment_heads = decoding.get("alignment_heads") or later_heads
    ids = Tokenizer.from_file(str(source / "tokenizer.json")).get_vocab()
    times = [f"<|{step / 50:.2f}|>" for step in range(config["vocab_size"] - len(ids))]
    spec.register_vocabulary(sorted(ids, key=ids.__getitem__) + times)
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")


class _Weights:
    def __init__(self, file: Any) -> None:
        self._file, self._names = file, set(file.keys())

    def __getitem__(self, name: str) -> np.ndarray:
        return self._file.get_tensor(f"model.{name}")

    def projection(self) -> np.ndarray:
        own = "proj_out.weight" in self._names
        return self._file.get_tensor("proj_out.weight") if own else self["decoder.embed_tokens.weight"]

    def norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self[f"{name}.weight"], self[f"{name}.bias"]

    def linear(self, spec: Any, *names: str) -> None:
        """Several layers are stacked into one. Keys have no bias."""
        weights = [self[f"{name}.weight"] for name in names]
        biases = [
            np.zeros(len(weight), weight.dtype) if name.endswith("k_proj") else self[f"{name}.bias"]
            for name, weight in zip(names, weights, strict=True)
        ]
        spec.weight, spec.bias = np.concatenate(weights), np.concatenate(biases)

    def attention(self, spec: Any, name: str, *stacks: str) -> None:
        self.norm(spec.layer_norm, f"{name}_layer_norm")
        for linear, stack in zip(spec.linear, (*stacks, "out"), strict=True):
            self.linear(linear, *(f"{name}.{part}_proj" for part in stack.split()))


def _fill(spec: Any, weights: _Weights) -> None:
    weights.linear(spec.encoder.conv1, "encoder.conv1")
    weights.linear(spec.encoder.conv2, "encoder.conv2")
    spec.decoder.embeddings.weight = weights["decoder.embed_tokens.weight"]
    spec.decoder.projection.weight = weights.projection()
    for side, half in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        half.position_encodings.encodings = weights[f"{side}.embed_positions.weight"]
        weights.norm(half.layer_norm, f"{side}.layer_norm")
        for number, layer in enumerate(half.layer):
            name = f"{side}.layers.{number}"
            weights.attention(layer.self_attention, f"{name}.self_attn", "q k v")
            if side == "decoder":
                weights.attention(layer.attention, f"{name}.encoder_attn", "q", "k v")
            weights.norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
            weights.linear(layer.ffn.linear_0, f"{name}.fc1")
            weights.linear(layer.ffn.linear_1, f"{name}.fc2")
