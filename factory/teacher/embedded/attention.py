"""Attention for many sequences packed into one row, with no padding and no copied keys.

Each segment is attended to once, by the queries of all the sequences that share it. A query's
partial results are then merged, weighted by their log-sum-exp.
"""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import torch

from factory.errors import FactoryError
from factory.teacher.embedded.cache import Segment

# The one CPU kernel that returns the log-sum-exp.
_flash = torch.ops.aten._scaled_dot_product_flash_attention_for_cpu


@dataclass(frozen=True)
class Chunk:
    """Consecutive tokens of one sequence that go through the model in this step."""

    segment: Segment
    position: int  # of the first token
    tokens: list[int]
    logits: int  # how many of the last tokens need theirs


@dataclass(frozen=True)
class _Read:
    store: torch.Tensor
    queries: slice  # of the gathered queries
    mask: torch.Tensor | None


class PackedBatch:
    """Which queries read which keys. Worked out once a step and used by every layer."""

    def __init__(self, chunks: list[Chunk], group: int) -> None:
        """`group` query heads share each head of keys. They go in as its queries, side by side."""
        self._group = group
        self.layers_seen = 0
        self._writes: list[tuple[torch.Tensor, slice]] = []
        # Readers that see very different lengths of a segment are kept apart, or the mask
        # would hide most of the work done.
        readers: dict[tuple[Segment, int], list[tuple[int, int]]] = defaultdict(list)
        first = 0
        for chunk in chunks:
            rows = range(first, first + len(chunk.tokens))
            first = rows.stop
            offset = chunk.position - chunk.segment.start
            end = offset + len(rows)
            self._writes.append((chunk.segment.store[..., offset:end, :], slice(rows.start, first)))
            readers[chunk.segment, end.bit_length()] += zip(
                rows, range(offset + 1, end + 1), strict=True
            )
            for child in chunk.segment.lineage():
                if child.parent:
                    visible = child.start - child.parent.start
                    readers[child.parent, visible.bit_length()] += ((row, visible) for row in rows)

        self._reads: list[_Read] = []
        gathered: list[int] = []
        for (segment, _), pairs in readers.items():
            limits = [limit for _, limit in pairs]
            queries = slice(group * len(gathered), group * (len(gathered) + len(pairs)))
            gathered += (row for row, _ in pairs)
            store = segment.store[..., : max(limits), :]
            self._reads.append(_Read(store, queries, _mask(limits, group, store.dtype)))
        self._rows = torch.tensor(gathered)

    def attend(
        self, layer: int, query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, scale: float
    ) -> torch.Tensor:
        """Inputs are (1, heads, tokens, width); the result is (1, tokens, heads, width)."""
        self.layers_seen += 1
        fresh = torch.stack([key, value])
        for store, rows in self._writes:
            store[layer] = fresh[..., rows, :]
        grouped = query.unflatten(1, (-1, self._group)).transpose(2, 3)
        gathered = grouped.index_select(2, self._rows).flatten(2, 3)
        parts = [_attend(gathered[:, :, read.queries], read, layer, scale) for read in self._reads]
        outputs, sums = (self._by_token(part) for part in zip(*parts, strict=True))
        return _merge(outputs, sums, self._rows, query.shape[2]).to(query.dtype)[None]

    def _by_token(self, parts: tuple[torch.Tensor, ...]) -> torch.Tensor:
        """From (1, key heads, tokens * group, ...) to (tokens, heads, ...)."""
        joined = torch.cat(parts, dim=2)[0]
        return joined.unflatten(1, (-1, self._group)).transpose(0, 1).flatten(1, 2)


def _mask(limits: list[int], group: int, dtype: torch.dtype) -> torch.Tensor | None:
    if min(limits) == max(limits):
        return None
    hidden = torch.arange(max(limits)) >= torch.tensor(limits).repeat_interleave(group)[:, None]
    return torch.zeros(hidden.shape, dtype=dtype).masked_fill_(hidden, -torch.inf)


def _attend(
    query: torch.Tensor, read: _Read, layer: int, scale: float
) -> tuple[torch.Tensor, torch.Tensor]:
    if query.shape[2] == 1:
        # In bfloat16 the kernel takes less than half as long for two queries as for one.
        output, log_sum = _attend(torch.cat([query, query], dim=2), read, layer, scale)
        return output[:, :, :1], log_sum[:, :, :1]
    keys, values = read.store[layer].unbind()
    output, log_sum = _flash(query, keys, values, attn_mask=read.mask, scale=scale)
    return output, log_sum


def _merge(
    outputs: torch.Tensor, log_sums: torch.Tensor, rows: torch.Tensor, count: int
) -> torch.Tensor:
    peak = log_sums.new_full((count, log_sums.shape[1]), -torch.inf)
    peak.scatter_reduce_(0, rows[:, None].expand_as(log_sums), log_sums, "amax")
    weights = (log_sums - peak[rows]).exp()
    weights /= torch.zeros_like(peak).index_add_(0, rows, weights)[rows]
    merged = weights.new_zeros(count, *outputs.shape[1:])
    return merged.index_add_(0, rows, outputs * weights[..., None])


def packed_attention(
    module: Any,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    attention_mask: None,
    *,
    packed_batch: PackedBatch,
    scaling: float,
    **options: Any,
) -> tuple[torch.Tensor, None]:
    """The function that transformers calls in place of its own attention."""
    if options.get("s_aux") is not None or options.get("softcap"):
        raise FactoryError("the embedded engine has no attention sinks or soft caps")
    return packed_batch.attend(module.layer_idx, query, key, value, scaling), None
