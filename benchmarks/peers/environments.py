"""Installs each peer into a virtual environment of its own."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

PYTHON_VERSION = "3.12"


def install(folder: Path, package: str, version: str, python: str | None = None) -> Path:
    """The `bin` folder of an environment that has this release. One that is already in `folder` is used again."""
    environment = folder / f"{package}-{version}"
    finished = environment / "installed"
    if not finished.exists():
        print(f"Installing {package} {version}", file=sys.stderr)
        _run(find_python(python), "-m", "venv", "--clear", "--without-pip", environment)
        # uv, unlike pip, compiles nothing unless asked, which would count against a peer's start.
        _run(_uv(folder), "pip", "install", "--compile-bytecode", "--python", environment, f"{package}=={version}")
        finished.touch()
    return environment / "bin"


def find_python(given: str | None = None) -> str:
    name = f"python{PYTHON_VERSION}"
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    usual = [sys.executable, name, *sorted(pyenv.glob(f"versions/{PYTHON_VERSION}*/bin/{name}"), reverse=True)]
    for candidate in [given] if given else usual:
        # A pyenv shim is on the path even when it has no Python to run.
        if found := shutil.which(candidate):
            answer = subprocess.run([found, "--version"], capture_output=True, text=True)
            if answer.stdout.startswith(f"Python {PYTHON_VERSION}."):
                return found
    fault = f"{given} is not that" if given else "none was found"
    sys.exit(f"The other tools need Python {PYTHON_VERSION}, and {fault}. Install it, or name it with --python.")


def _uv(folder: Path) -> Path:
    program = folder / "uv" / "bin" / "uv"
    if not program.exists():
        _run(sys.executable, "-m", "venv", folder / "uv")
        _run(program.with_name("pip"), "install", "uv")
    return program


def _run(*command) -> None:
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{result.stderr}")
