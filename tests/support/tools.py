"""The programs and data that some tests need."""

import os
import shutil
import socket
import time
from importlib.util import find_spec
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "tests" / "samples"
DOCUMENTED_SAMPLES = ROOT / "docs" / "samples"
CORPORA = Path(os.environ.get("READERLY_CORPORA", ROOT.parent / "shared" / "data"))


def require(names, package, folders=()):
    """The path of the first of these programs that is installed. Without one, skip; in CI, fail."""
    path = os.pathsep.join([*map(str, folders), os.environ["PATH"]])
    for name in names:
        if found := shutil.which(name, path=path):
            return found
    return missing(f"{names[0]} is not installed: install the package {package}")


def require_module(name):
    if find_spec(name) is None:
        missing(f"{name} is not installed: docs/models.md says how to get it")


def missing(message):
    if os.environ.get("CI") == "true":
        pytest.fail(message)
    pytest.skip(message)


def corpus(name):
    if not (CORPORA / name).exists():
        pytest.skip(f"{name} is not in READERLY_CORPORA; docs/development.md lists the corpora")
    return CORPORA / name


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(check, seconds=60, pause=0.1):
    """Wait for `check` to give something true, and return that."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, f"still not true after {seconds} s"
        time.sleep(pause)
    return result
