import subprocess
import sys

from tests.support.tools import ROOT


def test_damaged_files_only_ever_give_our_own_errors(tmp_path):
    """In a process of its own, since the caps on time and memory end it."""
    command = [sys.executable, "-m", "benchmarks.fuzz", "--cases", "400", "--keep", tmp_path]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "400 cases" in done.stdout
