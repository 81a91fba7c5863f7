"""Readerly as real processes, with real PostgreSQL and Redis servers where a test asks for them."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import requests

from tests.support.tools import eventually, free_port, require


class Installation:
    def __init__(self, home, program=None, **environment):
        self.home = Path(home)
        self.program = program or Path(sys.executable).with_name("readerly")
        inherited = {k: v for k, v in os.environ.items() if k not in ("DJANGO_SETTINGS_MODULE", "DATABASE_URL")}
        self.environment = inherited | {"READERLY_HOME": str(home / "data")} | environment

    def run(self, *arguments, check=True):
        command = [self.program, *map(str, arguments)]
        result = subprocess.run(command, env=self.environment, cwd=self.home, capture_output=True, timeout=300)
        assert result.returncode == 0 or not check, result.stderr.decode()
        return result

    def client(self, project, name, role="annotator"):
        session = requests.Session()
        token = self.run("add_member", project, name, "--role", role, "--token").stdout.decode().strip()
        session.headers["Authorization"] = f"Token {token}"
        return session

    @contextmanager
    def serving(self, *options):
        log = self.home / "serve.log"
        with log.open("wb") as output:
            process = subprocess.Popen(
                [self.program, "serve", "--port", "0", *options],
                env=self.environment,
                cwd=self.home,
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        try:
            eventually(lambda: "Ctrl-C" in log.read_text() or process.poll() is not None)
            assert process.poll() is None, log.read_text()
            yield Server(process, log)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


class Server:
    def __init__(self, process, log):
        self.process = process
        self.log = log
        self.address = re.search(r"running at (\S+)/ ", log.read_text())[1]
        self.links = dict(re.findall(r"^  (.+?): +(http\S+)$", log.read_text(), re.MULTILINE))

    def api(self, project, path):
        return f"{self.address}/api/v1/projects/{project}/{path}"

    def processes(self):
        """The command line of each live process in the server's group, by process id."""
        listing = subprocess.run(["ps", "-A", "-ww", "-o", "pgid=,pid=,stat=,args="], capture_output=True, text=True)
        rows = (line.split(None, 3) for line in listing.stdout.splitlines())
        return {
            int(pid): args for group, pid, state, args in rows if int(group) == self.process.pid and "Z" not in state
        }


@contextmanager
def postgresql():
    folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    programs = Path(require(["initdb"], "postgresql", folders)).resolve().parent
    folder, port = tempfile.mkdtemp(prefix="readerly-postgres-"), free_port()
    user = "postgres" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    if user:
        shutil.chown(folder, user)

    def run(program, *arguments):
        subprocess.run(
            [programs / program, "-D", folder, *arguments], user=user, cwd=folder, check=True, capture_output=True
        )

    run("initdb", "--username=readerly", "--auth=trust", "--encoding=UTF8", "--no-sync")
    run("pg_ctl", "start", "--wait", "--log", f"{folder}/log", "-o", f"-p {port} -h 127.0.0.1 -k {folder}")
    try:
        yield f"postgres://readerly@127.0.0.1:{port}/postgres"
    finally:
        run("pg_ctl", "stop", "--mode=immediate")
        shutil.rmtree(folder)


@contextmanager
def redis(port):
    command = [require(["redis-server"], "redis-server"), "--port", str(port), "--bind", "127.0.0.1", "--save", ""]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            yield f"redis://127.0.0.1:{port}/0"
        finally:
            process.kill()
