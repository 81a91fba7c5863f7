"""Loads one study into Label Studio, Potato and Readerly, times each in turn on loopback, and prints the ratios."""

import argparse
import tempfile
from pathlib import Path

from benchmarks.peers.environments import PYTHON_VERSION, install
from benchmarks.peers.label_studio import LabelStudio
from benchmarks.peers.measuring import measure
from benchmarks.peers.potato import Potato
from benchmarks.peers.readerly import Readerly
from benchmarks.peers.study import READERS, Study
from benchmarks.peers.table import render
from tests.support.installation import Installation

PEERS = {"label-studio": LabelStudio, "potato": Potato}


def parse_options() -> argparse.Namespace:
    names = [*PEERS, "readerly"]
    parser = argparse.ArgumentParser(prog="python -m benchmarks.peers", description=__doc__)
    parser.add_argument("--reviews", type=int, default=10_000)
    parser.add_argument("--annotators", type=int, default=READERS, help="how many people made the study's readings")
    parser.add_argument("--words", type=int, default=70, help="in each review")
    parser.add_argument("--tools", nargs="+", choices=names, default=names)
    parser.add_argument("--environments", type=Path, metavar="DIR", help="keep the other tools here, and reuse them")
    parser.add_argument("--python", help=f"a Python {PYTHON_VERSION} for the other tools (default: look for one)")
    parser.add_argument(
        "--plain-calls",
        action="store_true",
        help="call the other tools in the obvious way, not the quickest: Potato's next review as a whole page, and "
        "Label Studio on connections that are kept open, with every column of its list",
    )
    options = parser.parse_args()
    if options.reviews < 100 or options.annotators < READERS:
        parser.error(f"the study needs at least 100 reviews and {READERS} annotators")
    return options


def main() -> None:
    options = parse_options()
    with tempfile.TemporaryDirectory(prefix="readerly-peers-") as temporary:
        folder = Path(temporary)
        environments = (options.environments or folder / "environments").resolve()
        tools = [
            peer(folder / name, install(environments, *peer.release, options.python), options.plain_calls)
            for name, peer in PEERS.items()
            if name in options.tools
        ]
        if "readerly" in options.tools:
            tools.append(Readerly(Installation(folder / "readerly")))
        study = Study(folder, options.reviews, options.annotators, options.words)
        print(render({tool.name: measure(tool, study) for tool in tools}))


if __name__ == "__main__":
    main()
