"""What the measurements ask of a tool, and the running of its server."""

import os
import signal
import socket
import subprocess
import time
from abc import ABC, abstractmethod
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import Any, NamedTuple

from playwright.sync_api import Page

from benchmarks.peers.client import HOST, CallError, Client
from benchmarks.peers.study import Stored, Study
from tests.support.tools import eventually, free_port

PAGE_SIZE = 30


class UnsupportedError(Exception):
    """The tool has no such job. The message goes in its cell."""


class Given(NamedTuple):
    key: Any  # Whatever the tool needs to save a reading of it.
    text: str


class Tool(ABC):
    """Use it in a `with` block, whose end stops the server. Calls other than `load` and `start` need it running."""

    name: str
    first_page: str
    annotation_page: str
    text_selector: str  # Holds the review on the annotation page.
    submit_selector: str
    blocked_in_browser: tuple[str, ...] = ()
    export_formats = ("json", "csv")
    agreement_note = ""

    def __init__(self, folder: Path, environment: dict[str, str]):
        folder.mkdir(exist_ok=True)
        self.folder = folder
        self.environment = environment
        self.port = free_port()
        self.address = f"http://{HOST}:{self.port}"
        self.clients: dict[str, Client] = {}  # Signed in, for each of the study's people.
        self.process = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self) -> float:
        """Starts the server afresh, and gives the seconds until its first page."""
        self.stop()
        log = self.folder / "server.log"
        started = time.perf_counter()
        with log.open("wb") as output:
            self.process = subprocess.Popen(
                self.command(),
                env=self.environment,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        eventually(lambda: self.process.poll() is not None or self._shows_first_page(), 600, pause=0.01)
        assert self.process.poll() is None, log.read_text()
        return time.perf_counter() - started

    def stop(self) -> None:
        if self.process:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
            self.process = None
            eventually(self._port_is_closed)  # Its children can outlive it for a moment.

    def _shows_first_page(self) -> bool:
        with suppress(CallError):
            return b"<form" in Client(self.port).get(self.first_page).data
        return False

    def _port_is_closed(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex((HOST, self.port)) != 0

    @abstractmethod
    def command(self) -> list:
        """Runs the server on loopback."""

    @abstractmethod
    def load(self, study: Study) -> None:
        """Stores the study and its people, untimed, and leaves the server running."""

    @abstractmethod
    def add_reviews(self, reviews: list[dict]) -> None:
        """Adds unread reviews to the study, untimed."""

    @abstractmethod
    def next_review(self, client: Client) -> Given: ...

    @abstractmethod
    def save(self, client: Client, given: Given, reading: dict) -> None: ...

    @abstractmethod
    def list_reviews(self) -> list[str]:
        """The ids on the first page."""

    @abstractmethod
    def search(self, word: str) -> list[str]:
        """The ids on the first page of hits."""

    @abstractmethod
    def export(self, file_format: str) -> Any:
        """Makes the file. Reading it is left to `exported`, which is not timed."""

    @abstractmethod
    def exported(self, file_format: str, export: Any) -> list[Stored]: ...

    @abstractmethod
    def rate(self, page: Page, rating: int) -> None:
        """Does all that a person must before they submit a reading with no opinions."""

    def browser_cookies(self, name: str) -> dict[str, str]:
        return self.clients[name].cookies

    def new_project(self) -> Any:
        """An empty project for `import_reviews`."""
        raise UnsupportedError("none")

    def importable(self, reviews: list[dict]) -> bytes:
        """The reviews alone, in a format that the tool imports quickly."""
        raise NotImplementedError

    def import_reviews(self, project: Any, content: bytes) -> None:
        """Returns once they are in the project."""
        raise NotImplementedError

    def count_reviews(self, project: Any) -> int:
        raise NotImplementedError

    def ratings_only(self) -> AbstractContextManager:
        """Within this, `agreement` spends no time on opinions."""
        return nullcontext()

    def agreement(self) -> float:
        """Computes agreement on ratings afresh, and gives Krippendorff's ordinal alpha."""
        raise UnsupportedError("none")


class Peer(Tool):
    """Another tool, called in the quickest way that it offers unless `plain_calls` asks for the most obvious."""

    release: tuple[str, str]  # The package and its version.

    def __init__(self, folder: Path, programs: Path, plain_calls: bool = False):
        # Nothing is inherited that could choose its settings, database or modules.
        super().__init__(folder, {"PATH": os.environ["PATH"], "HOME": str(folder), "LANG": "C.UTF-8"})
        self.programs = programs
        self.plain_calls = plain_calls
