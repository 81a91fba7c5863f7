"""A command's result as a file, or on standard output."""

import shutil
import sys
import tempfile
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from annotation.whole_files import whole_file


def add_output_option(parser: ArgumentParser) -> None:
    parser.add_argument("--output", type=Path, metavar="PATH", help="default: standard output")


@contextmanager
def whole_output(path: Path | None, *, private: bool = False) -> Iterator[IO[bytes]]:
    """Nothing is written until the block has ended well, so a failure does not cut short an earlier file."""
    if path is not None and (path.is_file() or not path.exists()):
        with whole_file(path, private=private) as file:
            yield file
        return
    with tempfile.TemporaryFile() as whole:
        yield whole
        whole.seek(0)
        if path is None:
            shutil.copyfileobj(whole, sys.stdout.buffer)
            sys.stdout.buffer.flush()
        else:
            with path.open("wb") as destination:  # A device or a named pipe.
                shutil.copyfileobj(whole, destination)
