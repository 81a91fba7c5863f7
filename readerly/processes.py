"""Starts, watches and stops the processes behind `readerly serve`."""

import logging
import os
import signal
import socket
import subprocess
import sys
import time
from dataclasses import dataclass, field

logger = logging.getLogger(__name__)

STOP_GRACE_SECONDS = 3
RESTART_PAUSE_SECONDS = 2
WORKER_NICENESS = 10


@dataclass
class Child:
    """A process in our own process group, so that whatever ends the group ends it too."""

    name: str
    arguments: list[str]
    pass_fds: tuple[int, ...] = ()
    niceness: int = 0
    process: subprocess.Popen[bytes] = field(init=False)
    started: float = field(init=False)

    def __post_init__(self) -> None:
        self.start()

    def start(self) -> None:
        # The child inherits this mask. Ctrl-C then stops it through stop_all, not by a traceback as it starts.
        usual_mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        self.process = subprocess.Popen(
            # -P: a file in the folder where `serve` was started must not shadow a module.
            [sys.executable, "-P", "-m", "readerly.tethered", *self.arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            pass_fds=self.pass_fds,
        )
        signal.pthread_sigmask(signal.SIG_SETMASK, usual_mask)
        self.started = time.monotonic()
        own_niceness = os.getpriority(os.PRIO_PROCESS, 0)
        os.setpriority(os.PRIO_PROCESS, self.process.pid, own_niceness + self.niceness)

    def revive(self) -> None:
        if self.process.poll() is not None and time.monotonic() - self.started > RESTART_PAUSE_SECONDS:
            logger.warning("The %s stopped with status %s; starting it again.", self.name, self.process.returncode)
            self.start()


def start_web_server(listener: socket.socket) -> Child:
    processes = min(os.cpu_count() or 2, 4)
    options = (
        f"--workers {processes} --threads 4 --preload --graceful-timeout 2 --no-control-socket --log-level warning"
    )
    arguments = ["gunicorn", "readerly.wsgi", "--bind", f"fd://{listener.fileno()}", *options.split()]
    return Child("web server", arguments, pass_fds=(listener.fileno(),))


def start_worker(queue: str) -> Child:
    options = (
        f"--queues {queue} --hostname {queue}@%h --pool solo --without-gossip --without-mingle --without-heartbeat"
    )
    arguments = ["celery", "--app", "readerly.celery", "--quiet", "worker", *options.split()]
    # Annotators' saves come before statistics when the processors are busy.
    return Child(f"{queue} worker", arguments, niceness=WORKER_NICENESS)


def stop_all(children: list[Child]) -> None:
    for child in children:
        child.process.terminate()
    deadline = time.monotonic() + STOP_GRACE_SECONDS
    for child in children:
        try:
            child.process.wait(max(deadline - time.monotonic(), 0))
        except subprocess.TimeoutExpired:
            child.process.kill()  # An interrupted job is still a row, and runs again at the next start.
            child.process.wait()
