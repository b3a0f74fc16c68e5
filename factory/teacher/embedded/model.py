"""A causal language model from transformers, run one packed step at a time."""

from typing import Any, Self

import torch
from transformers import AttentionInterface, AutoModelForCausalLM

from factory.errors import FactoryError
from factory.teacher.embedded.attention import Chunk, PackedBatch, packed_attention
from factory.teacher.embedded.cache import PrefixCache

AttentionInterface.register("factory_packed", packed_attention)


class PackedModel:
    def __init__(self, model: Any) -> None:
        model.set_attn_implementation("factory_packed")
        self._model = model.eval()
        config = model.config
        heads = config.num_attention_heads
        self._shape = (
            config.num_hidden_layers,
            getattr(config, "num_key_value_heads", None) or heads,
            getattr(config, "head_dim", None) or config.hidden_size // heads,
        )
        self._group = heads // self._shape[1]
        self.vocabulary: int = config.vocab_size
        ends = model.generation_config.eos_token_id
        self.end_tokens: list[int] = [ends] if isinstance(ends, int) else list(ends or [])

    @classmethod
    def load(cls, name: str) -> Self:
        has_bfloat16 = torch.ops.mkldnn._is_mkldnn_bf16_supported()
        model = AutoModelForCausalLM.from_pretrained(
            name, dtype=torch.bfloat16 if has_bfloat16 else torch.float32
        )
        if torch.backends.mkldnn.is_available():
            _prepack(model)
        loaded = cls(model)
        # One step now, so that a model this engine cannot run fails before any request.
        segment = loaded.new_cache(0, at_least=1).open([0], 1)
        assert segment
        loaded.step([Chunk(segment, 0, [0], logits=1)])
        return loaded

    def new_cache(self, size_bytes: int, at_least: int) -> PrefixCache:
        layers, heads, width = self._shape
        dtype = self._model.dtype
        position_bytes = layers * 2 * heads * width * dtype.itemsize
        return PrefixCache(max(at_least, size_bytes // position_bytes), self._shape, dtype)

    @torch.inference_mode()
    def step(self, chunks: list[Chunk]) -> tuple[torch.Tensor, ...]:
        """Store the chunks' keys and values, and return the logits that each asked for."""
        tokens: list[int] = []
        positions: list[int] = []
        wanted: list[int] = []
        for chunk in chunks:
            tokens += chunk.tokens
            positions += range(chunk.position, chunk.position + len(chunk.tokens))
            wanted += range(len(tokens) - chunk.logits, len(tokens))
        batch = PackedBatch(chunks, self._group)
        logits = self._model(
            input_ids=torch.tensor([tokens]),
            position_ids=torch.tensor([positions]),
            logits_to_keep=torch.tensor(wanted, dtype=torch.long),
            use_cache=False,
            packed_batch=batch,
        ).logits
        if batch.layers_seen != self._shape[0]:
            raise FactoryError("the embedded engine needs ordinary attention in every layer")
        return tuple(logits[0].float().split([chunk.logits for chunk in chunks]))


class _PrepackedLinear(torch.nn.Module):
    """Weights laid out for oneDNN once, not on every call: twice as fast on a few tokens."""

    def __init__(self, linear: torch.nn.Linear) -> None:
        super().__init__()
        self._packed = torch.ops.mkldnn._reorder_linear_weight(linear.weight.detach(), 64)
        self._bias = linear.bias

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return torch.ops.mkldnn._linear_pointwise(inputs, self._packed, self._bias, "none", [], "")


def _prepack(module: torch.nn.Module) -> None:
    for name, child in module.named_children():
        if type(child) is torch.nn.Linear:
            setattr(module, name, _PrepackedLinear(child))
        else:
            _prepack(child)
