"""Keeps an encoder's vectors, so that retraining encodes only new reviews."""

import hashlib
import os
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from analytics.measures.arrays import Floats
from models_ml.progress import SILENT, Progress
from models_ml.text.documents import Document
from models_ml.text.encoder import Encoder

MAX_CACHE_BYTES = 8 * 2**30
MAX_MEMORY_BYTES = 2**30
_TOKENS_AT_ONCE = 3000


class Vectors:
    """A file for each review in the folder, if there is one. Any file may be deleted at any time."""

    def __init__(self, encoder: Encoder, folder: Path | None = None) -> None:
        self.encoder, self._folder = encoder, folder
        self._kept: dict[Document, Floats] = {}
        self._room = MAX_MEMORY_BYTES

    def __call__(self, document: Document) -> Floats:
        if document in self._kept:
            return self._kept[document]
        if self._folder:
            with suppress(FileNotFoundError):
                return self._keep(document, np.load(self._folder / self._name(document)))
        return self._add([document])[0]

    def prepare(self, documents: Sequence[Document], progress: Progress = SILENT) -> None:
        """Encodes those that are new together, which is faster than one by one."""
        groups: list[list[Document]] = []
        size = _TOKENS_AT_ONCE
        for document in dict.fromkeys(documents):
            if not self._has(document):
                if size >= _TOKENS_AT_ONCE:
                    groups.append([])
                    size = 0
                groups[-1].append(document)
                size += len(document.spans)
        for group, _ in progress.each(groups):
            self._add(group)
        if groups and self._folder:
            _trim(self._folder)

    def _has(self, document: Document) -> bool:
        if self._folder:
            with suppress(FileNotFoundError):
                os.utime(self._folder / self._name(document))  # The least recently used go first.
                return True
        return document in self._kept

    def _add(self, documents: list[Document]) -> list[Floats]:
        encoded = self.encoder.encode(documents)
        for document, vectors in zip(documents, encoded, strict=True):
            self._keep(document, vectors)
            if self._folder is None:
                continue
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=self._folder, delete=False) as draft:
                np.save(draft, vectors)
                draft.flush()
                os.fsync(draft.fileno())
            Path(draft.name).replace(self._folder / self._name(document))
        return encoded

    def _keep(self, document: Document, vectors: Floats) -> Floats:
        if self._room > 0 or self._folder is None:
            self._kept[document] = vectors
            self._room -= vectors.nbytes
        return vectors

    def _name(self, document: Document) -> str:
        content = (self.encoder.fingerprint, document.text, [sentence.span for sentence in document.sentences])
        return hashlib.sha256(ascii((*content, len(document.spans))).encode()).hexdigest()[:32] + ".npy"


def _trim(folder: Path) -> None:
    total = 0
    with suppress(FileNotFoundError):  # Another worker is at it.
        for entry in sorted(os.scandir(folder), key=lambda entry: -entry.stat().st_mtime):
            total += entry.stat().st_size
            if total > MAX_CACHE_BYTES:
                Path(entry).unlink()
