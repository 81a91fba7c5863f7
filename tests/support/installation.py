"""Readerly as real processes, with real PostgreSQL and Redis servers where a test asks for them."""

import os
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psycopg
import requests

from tests.support.tools import eventually, free_port, require


def inherited_environment():
    left_out = ("DJANGO_SETTINGS_MODULE", "DJANGO_ALLOW_ASYNC_UNSAFE", "DATABASE_URL", "PYTHONDONTWRITEBYTECODE")
    return {name: value for name, value in os.environ.items() if name not in left_out}


class Installation:
    def __init__(self, home, program=None, **environment):
        self.home = Path(home)
        self.home.mkdir(exist_ok=True)
        self.program = program or Path(sys.executable).with_name("readerly")
        self.prefix = []  # A command that runs the program.
        self.environment = inherited_environment() | {"READERLY_HOME": str(home / "data")} | environment

    def run(self, *arguments, check=True, **options):
        command = [*self.prefix, self.program, *map(str, arguments)]
        result = subprocess.run(
            command, env=self.environment, cwd=self.home, capture_output=True, timeout=300, **options
        )
        assert result.returncode == 0 or not check, result.stderr.decode()
        return result

    def refusal(self, *arguments, **options):
        """The message of a command that must fail."""
        result = self.run(*arguments, check=False, **options)
        assert result.returncode != 0
        assert b"Traceback" not in result.stderr, result.stderr.decode()
        return result.stderr.decode()

    def python(self, code):
        return self.run("shell", "--no-imports", "--command", code).stdout.decode()

    def export(self, project, *options):
        return self.run("export_data", project, "--format", "jsonl", "--everything", *options).stdout

    @contextmanager
    def connected(self):
        if url := self.environment.get("DATABASE_URL"):
            connection = psycopg.connect(url, autocommit=True)
        else:
            connection = sqlite3.connect(self.home / "data" / "readerly.sqlite3", isolation_level=None, timeout=60)
        with closing(connection):
            connection.execute("SELECT 1" if url else "SELECT 1 FROM sqlite_master").fetchall()  # SQLite opens late.
            yield connection

    def query(self, sql):
        with self.connected() as connection:
            cursor = connection.execute(sql)
            return cursor.fetchall() if cursor.description else []

    def client(self, project, name, role="annotator"):
        return _session(self.run("add_member", project, name, "--role", role, "--token").stdout.decode().strip())

    def clients(self, project, names, role="annotator"):
        """By name. One process makes them all."""
        tokens = self.python(f"""
from annotation.services import accounts, projects
for name in {list(names)!r}:
    user = accounts.get_or_create_user(name)
    accounts.set_role(projects.get_project({project!r}), user, {role!r})
    print(accounts.create_token(user, "test"))""")
        return dict(zip(names, map(_session, tokens.split()), strict=True))

    @contextmanager
    def serving(self, *options):
        log = self.home / "serve.log"
        with log.open("wb") as output:
            process = subprocess.Popen(
                [*self.prefix, self.program, "serve", "--port", "0", *options],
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


def _session(token):
    session = requests.Session()
    session.headers["Authorization"] = f"Token {token}"
    return session


class Server:
    def __init__(self, process, log):
        self.process = process
        self.log = log
        self.address = re.search(r"running at (\S+)/ ", log.read_text())[1]
        self.links = dict(re.findall(r"^  (.+?): +(http\S+)$", log.read_text(), re.MULTILINE))

    def api(self, project, path):
        return f"{self.address}/api/v1/projects/{project}/{path}"

    def pids(self, words):
        return [pid for pid, command in self.processes().items() if words in command]

    def processes(self):
        """The command line of each live process in the server's group, by process id."""
        listing = subprocess.run(["ps", "-A", "-ww", "-o", "pgid=,pid=,stat=,args="], capture_output=True, text=True)
        rows = (line.split(None, 3) for line in listing.stdout.splitlines())
        return {
            int(pid): args for group, pid, state, args in rows if int(group) == self.process.pid and "Z" not in state
        }


class PostgreSQL:
    """A server with one empty database, for the length of a `with` block."""

    def __init__(self, user="readerly", password="secret", database="readerly"):
        folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        self.programs = Path(require(["initdb"], "postgresql", folders)).resolve().parent
        self.user, self.password, self.database, self.port = user, password, database, free_port()
        self.url = f"postgres://{user}:{password}@127.0.0.1:{self.port}/{database}"
        self._owner = "postgres" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.

    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="readerly-postgres-"))
        if self._owner:
            shutil.chown(self._folder, self._owner)
        (self._folder / "password").write_text(self.password)
        options = f"--username={self.user} --pwfile=password --auth-host=scram-sha-256 --encoding=UTF8 --no-sync"
        self._run("initdb", "data", *options.split())
        self.start()
        self._run("createdb", "-h", self._folder, "-p", str(self.port), "-U", self.user, self.database)
        return self

    def __exit__(self, *_):
        with suppress(subprocess.CalledProcessError):  # A test may have left it stopped.
            self.crash()
        shutil.rmtree(self._folder)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self._folder}"
        self._run("pg_ctl", "-D", "data", "start", "--wait", "--log", "log", "-o", options)

    def crash(self):
        """No checkpoint is written, so the next start recovers from the log."""
        self._run("pg_ctl", "-D", "data", "stop", "--mode=immediate")

    def _run(self, program, *arguments):
        command = [self.programs / program, *arguments]
        subprocess.run(command, user=self._owner, cwd=self._folder, check=True, capture_output=True)


@contextmanager
def redis(port):
    command = [require(["redis-server"], "redis-server"), "--port", str(port), "--bind", "127.0.0.1", "--save", ""]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            yield f"redis://127.0.0.1:{port}/0"
        finally:
            process.kill()
