"""A real file system that can fill up. It exists only in a namespace of its own, so nothing stays mounted."""

import errno
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.tools import missing, require


class SmallDisk:
    def __init__(self, holder, folder):
        self.folder = folder
        self.prefix = ["nsenter", f"--target={holder.pid}", "--user", "--mount", "--preserve-credentials"]
        self.seen_from_outside = Path(f"/proc/{holder.pid}/root{folder}")

    @contextmanager
    def full(self):
        filler = self.seen_from_outside / "filler"
        with filler.open("wb", buffering=0) as file, pytest.raises(OSError) as refusal:
            while True:
                file.write(bytes(4096))
        assert refusal.value.errno == errno.ENOSPC
        yield
        filler.unlink()

    @contextmanager
    def read_only(self):
        self._remount("ro")
        yield
        self._remount("rw")

    def _remount(self, mode):
        subprocess.run([*self.prefix, "mount", "-o", f"remount,bind,{mode}", self.folder], check=True)


@contextmanager
def small_disk(folder):
    folder.mkdir()
    script = 'mount -t tmpfs -o size=16m tmpfs "$0" && echo mounted && read _'
    command = [require(["unshare"], "util-linux"), "--map-root-user", "--mount", "sh", "-c", script, folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            missing("this system allows no user namespace, so no small disk can be mounted")
        yield SmallDisk(holder, folder)
