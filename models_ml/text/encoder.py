"""Pretrained encoders' vectors for each token. They are never fine-tuned, so a review is encoded once."""

import hashlib
import os
from collections.abc import Sequence
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from analytics.measures.arrays import Floats
from annotation.errors import ReaderlyError, quoted
from models_ml.catalogue import DEFAULT_ENCODER
from models_ml.text.documents import Document, Passage

_JOINED_BY = " + "
_LONGEST_WINDOW = 256
_PIECES_AT_ONCE = 1024


def full_name(name: str) -> str:
    """A folder's is absolute, since workers have another working directory."""
    named = {"": "", "none": "", "default": DEFAULT_ENCODER}
    return named.get(name, str(Path(name).resolve()) if os.path.isdir(name) else name)  # noqa: PTH112  (It never raises.)


class Encoder:
    """A token's vector is the first model's last layer, and then each model's layer two thirds of the way up."""

    def __init__(self, name: str) -> None:
        if not (find_spec("torch") and find_spec("transformers")):
            raise ReaderlyError('An encoder needs the extra: pip install ".[encoder]" in Readerly\'s folder.')
        # Otherwise torch's idle threads spin, which on a busy machine makes it many times slower.
        os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
        self._models = [_Model(each, with_last=index == 0) for index, each in enumerate(name.split(_JOINED_BY))]
        width = self._models[0].width
        self.meaning, self.middle, self.roles = slice(0, width), slice(width, 2 * width), slice(width, None)
        # A hub name or a folder can come to hold other weights.
        self.fingerprint = hashlib.sha256(b"".join(model.sample() for model in self._models)).hexdigest()[:16]

    def encode(self, documents: Sequence[Document]) -> list[Floats]:
        """For each document, tokens by dimensions."""
        by_model = [model.encode(documents) for model in self._models]
        return [np.hstack(parts).astype("f2") for parts in zip(*by_model, strict=True)]


load_encoder = lru_cache(maxsize=1)(Encoder)


class _Model:
    def __init__(self, name: str, *, with_last: bool) -> None:
        from transformers import AutoConfig, AutoModel, AutoTokenizer, logging

        logging.set_verbosity_error()
        logging.disable_progress_bar()
        try:
            config = AutoConfig.from_pretrained(name, trust_remote_code=False)
            self._tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            if config.is_encoder_decoder or self._tokenizer.pad_token is None:
                raise ReaderlyError(f"{quoted(name, 200)} is not a text encoder of the BERT kind.")
            middle = max(round(config.num_hidden_layers * 2 / 3), 1)
            self._layers = [config.num_hidden_layers, middle] if with_last else [middle]
            config.num_hidden_layers, self.width = self._layers[0], int(config.hidden_size)
            # Safetensors only: other weight files are pickles.
            self._model = AutoModel.from_pretrained(name, config=config, trust_remote_code=False, use_safetensors=True)
        except (OSError, ValueError, AttributeError) as error:
            raise ReaderlyError(f"The encoder {quoted(name, 200)} cannot be loaded: {error}") from error
        self._model.float().eval()

    def sample(self) -> bytes:
        """Of each weight but the pooler's, which a checkpoint may lack and which is then random."""
        used = (weights for key, weights in self._model.named_parameters() if "pooler" not in key)
        return b"".join(weights.detach().flatten()[:256].numpy().tobytes() for weights in used)

    def encode(self, documents: Sequence[Document]) -> list[Floats]:
        """A sentence at a time, and a long one in windows. A token's vector is the mean of its word pieces'."""
        import torch

        sums = {each: np.zeros((len(each.spans), len(self._layers) * self.width), "f4") for each in documents}
        pieces = {each: np.zeros(len(each.spans), "f4") for each in documents}
        if sentences := [sentence for document in documents for sentence in document.sentences if len(sentence)]:
            windows = self._tokenizer(
                [sentence.document.text[slice(*sentence.span)] for sentence in sentences],
                truncation=True,
                max_length=min(_LONGEST_WINDOW, self._tokenizer.model_max_length),
                return_overflowing_tokens=True,
                return_offsets_mapping=True,
            )
            for batch in _batches([len(ids) for ids in windows["input_ids"]]):
                ids = {"input_ids": [windows["input_ids"][window] for window in batch]}
                inputs = self._tokenizer.pad(ids, padding_side="right", return_tensors="pt")
                with torch.inference_mode():
                    states = self._model(**inputs, output_hidden_states=True).hidden_states
                for window, vectors in zip(batch, torch.cat([states[n] for n in self._layers], 2), strict=True):
                    sentence = sentences[windows["overflow_to_sample_mapping"][window]]
                    overlaps = _overlaps(sentence, windows["offset_mapping"][window])
                    pooled = torch.from_numpy(overlaps) @ vectors[: overlaps.shape[1]]
                    sums[sentence.document][sentence.tokens] += pooled.numpy()
                    pieces[sentence.document][sentence.tokens] += overlaps.sum(axis=1)
        return [sums[each] / np.maximum(pieces[each], 1)[:, None] for each in documents]


def _batches(lengths: list[int]) -> list[list[int]]:
    """Windows of like length together, so that little is padding."""
    batches: list[list[int]] = [[]]
    for window in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batches[-1] and (len(batches[-1]) + 1) * lengths[window] > _PIECES_AT_ONCE:
            batches.append([])
        batches[-1].append(window)
    return batches


def _overlaps(sentence: Passage, piece_spans: list[tuple[int, int]]) -> Floats:
    tokens, pieces = np.array(sentence.spans) - sentence.span[0], np.array(piece_spans)
    return np.asarray((pieces[:, 0] < tokens[:, 1:]) & (pieces[:, 1] > tokens[:, :1]), "f4")
