"""Writes JSON Lines, the lossless format: one ReviewRecord a line."""

from typing import IO

import msgspec

from annotation.formats.corpus import Corpus
from annotation.formats.findings import Findings


def write(corpus: Corpus, output: IO[bytes], findings: Findings) -> None:
    encoder = msgspec.json.Encoder()
    for record in corpus.records():
        output.write(encoder.encode(record) + b"\n")
