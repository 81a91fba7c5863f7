"""A small network that tags tokens from an encoder's vectors, their neighbours' and their sentence's."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn.functional import cross_entropy, dropout, gelu

from analytics.measures.arrays import Floats
from models_ml.text.documents import Passage
from models_ml.text.vectors import Vectors

_WIDTH = 128
_DROPOUT = 0.3
_EPOCHS = 6
_FEWEST_STEPS = 150
_SENTENCES_AT_ONCE = 16
_SENTENCES_TO_STANDARDISE = 2000


class _Network(nn.Module):  # type: ignore[misc]
    def __init__(self, dimensions: int, tags: int) -> None:
        super().__init__()
        self.mean, self.spread = nn.Buffer(torch.zeros(dimensions)), nn.Buffer(torch.ones(dimensions))
        self.token = nn.Linear(dimensions, _WIDTH)
        self.context = nn.Linear(4 * _WIDTH, _WIDTH)
        self.tags = nn.Linear(_WIDTH, tags)

    def forward(self, vectors: torch.Tensor, lengths: torch.Tensor) -> torch.Tensor:
        """The sentences' tokens are in one run."""
        sentence = torch.repeat_interleave(lengths)
        own = self._activated(self.token((vectors - self.mean) / self.spread))
        means = torch.zeros(len(lengths), _WIDTH).index_add(0, sentence, own) / lengths[:, None]
        position = torch.arange(len(own)) - (lengths.cumsum(0) - lengths)[sentence]
        before = own.roll(1, 0) * (position > 0)[:, None]
        after = own.roll(-1, 0) * (position < lengths[sentence] - 1)[:, None]
        around = self._activated(self.context(torch.cat([own, before, after, means[sentence]], 1)))
        log_odds: torch.Tensor = self.tags(own + around)
        return log_odds

    def _activated(self, values: torch.Tensor) -> torch.Tensor:
        return dropout(gelu(values), _DROPOUT, self.training)


@contextmanager
def _one_thread() -> Iterator[None]:
    """On steps this small, threads only wait for each other."""
    usual = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(usual)


@_one_thread()
def fit(sentences: Sequence[Passage], tags: Sequence[list[int]], tag_count: int, vectors: Vectors) -> dict[str, Any]:
    torch.manual_seed(0)
    shuffler = np.random.default_rng(0)
    sample, _ = _batch(
        [sentences[at] for at in shuffler.permutation(len(sentences))[:_SENTENCES_TO_STANDARDISE]], vectors
    )
    network = _Network(sample.shape[1], tag_count)
    network.mean[:], network.spread[:] = sample.mean(0), sample.std(0, correction=0).clamp(1e-3)
    batches = max(len(sentences) // _SENTENCES_AT_ONCE, 1)
    epochs = max(_EPOCHS, _FEWEST_STEPS // batches)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 2e-3, epochs * batches, pct_start=0.1, anneal_strategy="linear", cycle_momentum=False
    )
    for _epoch in range(epochs):
        for chosen in np.array_split(shuffler.permutation(len(sentences)), batches):
            wanted = torch.tensor([tag for at in chosen for tag in tags[at]])
            optimiser.zero_grad()
            cross_entropy(network(*_batch([sentences[at] for at in chosen], vectors)), wanted).backward()
            optimiser.step()
            schedule.step()
    return {name: values.numpy() for name, values in network.state_dict().items()}


@_one_thread()
def chances(parameters: dict[str, Any], sentences: Sequence[Passage], vectors: Vectors) -> list[Floats]:
    """For each sentence, tokens by tags."""
    network = _Network(len(parameters["mean"]), len(parameters["tags.bias"])).eval()
    network.load_state_dict({name: torch.tensor(values) for name, values in parameters.items()})
    with torch.inference_mode():
        return [network(*_batch([sentence], vectors)).softmax(1).numpy() for sentence in sentences]


def _batch(sentences: Sequence[Passage], vectors: Vectors) -> tuple[torch.Tensor, torch.Tensor]:
    rows = np.concatenate(
        [vectors(sentence.document)[sentence.tokens, vectors.encoder.roles] for sentence in sentences]
    )
    return torch.from_numpy(rows).float(), torch.tensor([len(sentence) for sentence in sentences])
