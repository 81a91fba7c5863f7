"""docker-compose.yml as plain processes. Only addresses and folders differ from what the containers would get."""

import json
import os
import re
import secrets
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

from tests.support.installation import Installation, PostgreSQL, inherited_environment
from tests.support.tools import ROOT, eventually, free_port, require

PUBLIC_ADDRESS = "https://readerly.example"
SECRETS = ("READERLY_SECRET_KEY", "POSTGRES_PASSWORD", "REDIS_PASSWORD")


def new_settings():
    return {"READERLY_URL": PUBLIC_ADDRESS} | {name: secrets.token_hex(32) for name in SECRETS}


def compose_config(folder, settings):
    """What `docker compose config` makes of the file, with these settings in .env."""
    shutil.copy(ROOT / "docker-compose.yml", folder)
    (folder / ".env").write_text("".join(f"{name}={value}\n" for name, value in settings.items()))
    plugins = [Path(prefix, "docker/cli-plugins") for prefix in ("/usr/libexec", "/usr/lib", "/usr/local/lib")]
    program = require(["docker-compose"], "docker-compose (version 2 or later)", plugins)
    command = [program, "config", "--format", "json"]
    return subprocess.run(command, cwd=folder, env={"HOME": str(folder)}, capture_output=True, text=True)


class Deployment(ExitStack):
    """Each service has a data folder of its own, as on another machine. They share only the uploads."""

    def __init__(self, folder):
        super().__init__()
        require(["redis-server"], "redis-server")
        config = compose_config(folder, new_settings())
        assert config.returncode == 0, config.stderr
        self.folder, self.services, self.running = folder, json.loads(config.stdout)["services"], {}
        given = self.services["postgres"]["environment"]
        self.postgres = PostgreSQL(given["POSTGRES_USER"], given["POSTGRES_PASSWORD"], given["POSTGRES_DB"])
        self._ports = {"5432": self.postgres.port, "6379": free_port(), "8000": free_port()}
        self.address = f"http://127.0.0.1:{self._ports['8000']}"
        self.web = Installation(folder / "web", **self._environment("web"))  # As by `docker compose exec web`.

    def up(self):
        self.enter_context(self.postgres)
        self.callback(lambda: [self.kill(name) for name in list(self.running)])
        for name in self.services:
            self._bring_up(name)
        for name in self.services:
            self.wait_until_healthy(name)

    def start(self, name):
        command = list(map(self._localised, self.services[name]["command"]))
        (self.folder / name).mkdir(exist_ok=True)
        with self.log(name).open("ab") as log:
            self.running[name] = subprocess.Popen(
                command + (["--bind", "127.0.0.1"] if name == "redis" else []),
                env=self._environment(name),
                cwd=self.folder / name,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def kill(self, name):
        process = self.running.pop(name)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    def is_healthy(self, name):
        kind, *command = map(self._localised, self.services[name]["healthcheck"]["test"])
        command = ["sh", "-c", *command] if kind == "CMD-SHELL" else command
        return subprocess.run(command, env=self._environment(name), capture_output=True).returncode == 0

    def wait_until_healthy(self, name):
        def is_healthy():
            assert name == "postgres" or self.running[name].poll() is None, self.log(name).read_text()
            return self.is_healthy(name)

        eventually(is_healthy)

    def log(self, name):
        return self.folder / f"{name}.log"

    def api(self, project, path):
        return f"{self.address}/api/v1/projects/{project}/{path}"

    def _bring_up(self, name):
        if name != "postgres" and name not in self.running:
            for needed in self.services[name].get("depends_on", ()):
                self._bring_up(needed)
                self.wait_until_healthy(needed)
            self.start(name)

    def _environment(self, name):
        given = {key: self._localised(value) for key, value in self.services[name]["environment"].items()}
        folders = {"/data": self.folder / name / "data", "/uploads": self.folder / "uploads"}
        path = [Path(sys.executable).parent, self.postgres.programs, os.environ["PATH"]]
        host = inherited_environment() | {"PATH": os.pathsep.join(map(str, path))}
        return host | {key: str(folders.get(value, value)) for key, value in given.items()}

    def _localised(self, text):
        text = re.sub(r"\b(postgres|redis|0\.0\.0\.0):(?=\d)", "127.0.0.1:", text)
        return re.sub(r"\b(5432|6379|8000)\b", lambda port: str(self._ports[port[0]]), text)
