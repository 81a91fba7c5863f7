"""A command's result as a file, or on standard output."""

import shutil
import sys
import tempfile
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO


def add_output_option(parser: ArgumentParser) -> None:
    parser.add_argument("--output", type=Path, metavar="PATH", help="default: standard output")


@contextmanager
def whole_output(path: Path | None) -> Iterator[IO[bytes]]:
    """Nothing is written until the block has ended well, so a failure does not cut short an earlier file."""
    with tempfile.TemporaryFile() as whole:
        yield whole
        whole.seek(0)
        if path is None:
            shutil.copyfileobj(whole, sys.stdout.buffer)
            sys.stdout.buffer.flush()
        else:
            with path.open("wb") as destination:
                shutil.copyfileobj(whole, destination)
