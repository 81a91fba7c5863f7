"""Writes an import's faulty rows as CSV."""

import re
from collections.abc import Iterable
from typing import IO

from annotation.errors import Fault
from annotation.formats.cells import defuse
from annotation.formats.table_writer import write_csv

_PLACE = re.compile(r"(.*?)(?:, ((?:row|line|item) \d+(?: \(line \d+\))?))?", re.DOTALL)


def write_faults(faults: Iterable[Fault], output: IO[bytes]) -> None:
    places = ((_PLACE.fullmatch(fault.place), fault.cause) for fault in faults)
    rows = ([defuse(place[1]), place[2], defuse(cause)] for place, cause in places if place)
    write_csv(output, ["file", "place", "cause"], rows)
