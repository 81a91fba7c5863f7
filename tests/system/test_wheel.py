import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import requests

from tests.support.installation import Installation
from tests.support.tools import ROOT


def test_the_wheel_runs_the_demo_outside_the_checkout(tmp_path):
    # By way of the source archive, so that both hold what is needed.
    subprocess.run(
        [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT], check=True, capture_output=True
    )
    place = tmp_path / "environment"
    venv.create(place)
    install = ["--python", place / "bin/python", "install", "--no-deps", "--no-index", *tmp_path.glob("*.whl")]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True, capture_output=True)
    # This lends it our dependencies. A folder named in a .pth file has its own .pth files ignored, so not the checkout.
    Path(sysconfig.get_path("purelib", vars={"base": place}), "dependencies.pth").write_text(
        sysconfig.get_path("purelib")
    )

    with Installation(tmp_path, place / "bin/readerly").serving("--demo") as server:
        browser = requests.Session()
        browser.get(server.links["Lead"])
        pages = [browser.get(f"{server.address}/projects/sample/{path}").text for path in ("", "annotate/")]
        assert "model-a – model-b" in pages[0]
        files = set(re.findall(r'"(/(?:static|scripts)/[^"]+)"', "".join(pages)))
        assert {"/static/readerly.css", "/scripts/workbench.js"} < {file.partition("?")[0] for file in files}
        assert {browser.get(server.address + file).status_code for file in files} == {200}
