"""Gives damaged copies of the sample files to the readers of imports, archives and lexicons.

    python -m benchmarks.fuzz --cases 15000 --seed 1

Anything but one of Readerly's own errors is a failure, and so is passing the cap on time or memory.
The inputs that fail are left in --keep.
"""

import argparse
import faulthandler
import io
import os
import re
import resource
import sys
import tempfile
import time
import traceback
import zipfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

import django
import hypothesis
from hypothesis import strategies as st

DOCS = Path(__file__).parents[1] / "docs"
SECONDS_EACH = 10
MEMORY_BYTES = 2 * 2**30
LEXICONS = [
    b"word;polarity\nlovely;positive\nawful;negative\nnot;negator\nvery;intensifier\nso so;0\n",
    b'good\t0,5\n"bad"\t-2\nrip off\t-1e1\n',
]
ODD_VALUES = [
    *(
        b"",
        b"0",
        b"-1",
        b"1.5",
        b"1e999",
        b"1e-999",
        b"NaN",
        b"9" * 10,
        b"9" * 20,
        b"9" * 5000,
        b"XFD1048576",
        b"CQ1048576",
        b"1048576",
    ),
    *(
        b"null",
        b"true",
        b"[]",
        b"{}",
        b'""',
        b'"x"',
        b"[[]]",
        b"[null]",
        b"[-1,9999]",
        b"[3,1]",
        b'{"":{}}',
        b"[" * 3000,
    ),
    *(b"\0", b"\\u0000", b"\\ud800", b"&#0;", b"&x;", b"\xff", b"\xef\xbb\xbf", b"\r", b"\n", b"\t", b'"', b",", b";"),
    *(b"<a>", b"<![CDATA[", b"x" * 200_000, b" " * 20_000, b"writer", b"../x", b"=1", b"0001-01-01T00:00:00+23:00"),
    *(text.encode() for text in ("\u00b2", "\u0661", "\u0130", "\u2028", "\U0001f600")),
]
# Whole values are changed as well as bytes, so that many cases get past the syntax to the checks behind it.
PIECES = [
    re.compile(pattern, re.DOTALL)
    for pattern in (
        rb"-?\d+",
        rb"[\w.]+",
        rb'(?<=")[^",:<>=]+(?=")',
        rb'(?<=:) ?(?:"[^"]*"|\[[^][]*]|{[^{}]*}|[\w.]+)',
        rb"[^\n]+\n",
        rb"<[^<>]+>",
        rb"[^\w\s]",
        rb".",
    )
]


def damaged(content, chance):
    if content.startswith(b"PK\3\4") and chance.random() < 0.85:
        with suppress(Exception), zipfile.ZipFile(io.BytesIO(content)) as packed:  # It may be damaged already.
            members = {name: packed.read(name) for name in packed.namelist()}
            [name] = chance.choices(list(members), [5 if re.search("sheet1|content", name) else 1 for name in members])
            return zipped(members | {name: damaged(members[name], chance)})
    spans = [found.span() for found in chance.choice(PIECES).finditer(content[:20_000])] or [(0, 0)]
    (start, end), other = chance.choice(spans), slice(*chance.choice(spans))
    if chance.random() < 0.03:
        return content[:start]
    odd = chance.choice(ODD_VALUES)
    new = chance.choice(
        [odd, odd, odd, content[other], content[start:end] * 2, content[start:end] + odd, chance.randbytes(1)]
    )
    return content[:start] + new + content[end:]


def zipped(members):
    with zipfile.ZipFile(output := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in members.items():
            packed.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return output.getvalue()


def samples():
    """Each with the name of its reader and a function that reads it."""
    from annotation.archive.restoring import restore_archive
    from annotation.archive.writing import write_archive
    from annotation.database import migrate_if_needed
    from annotation.formats.findings import Findings
    from annotation.formats.sources import Source
    from annotation.services import projects, snapshots
    from annotation.services.importing import ImportOptions, import_files
    from models_ml.services.settings import upload_lexicon
    from models_ml.text.lexicon_files import read_lexicon

    def as_import(name, content):
        import_files("new", [Source(name, content)], ImportOptions(skip_faulty=True))

    def as_archive(name, content):
        restore_archive(name, io.BytesIO(content), name="new")

    def as_lexicon(name, content):
        read_lexicon(Source(name, content), None, Findings())

    found = []
    for path in sorted([*DOCS.glob("samples/*"), *DOCS.glob("export-samples/hotel*")]):
        if path.is_dir():
            members = {str(file.relative_to(path)): file.read_bytes() for file in sorted(path.rglob("*.*"))}
            found.append(("zip", as_import, f"{path.name}.zip", zipped(members)))
        elif path.suffix != ".conll":
            found.append((path.suffix[1:], as_import, path.name, path.read_bytes()))
    migrate_if_needed()
    import_files("study", [Source.from_path(DOCS / "samples" / "study.jsonl")], ImportOptions())
    snapshots.freeze(project := projects.get_project("study"), "v1")
    upload_lexicon(project, "en", Source("lexicon.csv", LEXICONS[0]))
    write_archive(project, archive := io.BytesIO())
    found += [("archive", as_archive, "archive.zip", archive.getvalue())] * 6
    return found + [("lexicon", as_lexicon, "lexicon.csv", lexicon) for lexicon in LEXICONS]


def fuzz(cases, seed, keep):
    from django.db import transaction

    from annotation.errors import ReaderlyError

    outcomes, failures, slowest, originals = Counter(), set(), 0.0, samples()

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=cases, deadline=None, database=None, suppress_health_check=list(hypothesis.HealthCheck)
    )
    @hypothesis.given(st.randoms(use_true_random=True))
    def one_case(chance):
        nonlocal slowest
        reader, read, name, content = chance.choice(originals)
        for _ in range(chance.choice([1, 1, 2, 4])):
            content = damaged(content, chance)
        # Written first, since the caps end the process.
        (kept := keep / f"{outcomes.total()}-{name}").write_bytes(content)
        started = time.monotonic()
        faulthandler.dump_traceback_later(SECONDS_EACH, exit=True)
        try:
            with transaction.atomic():
                read(name, content)
                transaction.set_rollback(True)
            outcome = "read"
        except ReaderlyError:
            outcome = "refused"
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # A panic in Rust is no Exception.
            outcome, frame = "failed", traceback.extract_tb(error.__traceback__)[-1]
            if (frame.filename, frame.lineno) not in failures:
                failures.add((frame.filename, frame.lineno))
                print(kept, traceback.format_exc(-4)[-1500:], sep="\n", file=sys.stderr)
        faulthandler.cancel_dump_traceback_later()
        slowest = max(slowest, time.monotonic() - started)
        outcomes[reader, outcome] += 1
        if outcome != "failed":
            kept.unlink()

    one_case()
    print("| Reader | Read | Refused | Failed |\n|---|---|---|---|")
    for reader in sorted({reader for reader, _ in outcomes}):
        print("|", reader, *(f"| {outcomes[reader, each]:,}" for each in ("read", "refused", "failed")), "|")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"{outcomes.total():,} cases. The slowest took {slowest:.1f} s, and memory peaked at {peak} MB.")
    return len(failures)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cases", type=int, default=15_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, default=Path(tempfile.gettempdir()) / "readerly-fuzz")
    options = parser.parse_args()
    options.keep.mkdir(parents=True, exist_ok=True)
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    with tempfile.TemporaryDirectory() as home:
        os.environ.pop("DATABASE_URL", None)
        os.environ.update(READERLY_HOME=home, DJANGO_SETTINGS_MODULE="readerly.settings")
        django.setup()
        sys.exit(1 if fuzz(options.cases, options.seed, options.keep) else 0)


if __name__ == "__main__":
    main()
