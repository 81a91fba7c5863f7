"""Runs a module as `python -m` does, and stops it when `serve` is gone, however that ended.

An orphaned web server would keep the port from the next `serve`.
"""

import os
import runpy
import signal
import sys
from threading import Thread


def _stop_when_input_ends() -> None:
    os.read(0, 1)  # `serve` holds the other end of this pipe, and never writes to it.
    os.kill(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    Thread(target=_stop_when_input_ends, daemon=True).start()
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
