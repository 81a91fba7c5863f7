"""Which column of a table holds what."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from annotation.errors import InvalidInputError, quoted
from annotation.formats.cells import is_missing, parse_flag, parse_rating

# Marks an exported metadata column whose name would otherwise be taken for one of ours.
META_PREFIX = "meta."
SECTION_ROLES = ("title", "pros", "cons")
READING_ROLES = ("rating_scale", "assisted", "seconds", "state", "kind", "round", "note")
OPINION_ROLES = (
    *("sentence", "sentence_text", "target", "occurrence", "category", "polarity", "terms"),
    *("target_start", "target_end", "term_offsets", "sentences"),
)
# A role's own name comes first, and is taken on trust.
_HEADERS = {
    "text": "text review_text reviewtext review body content comment texte avis commentaire tekst recensie",
    "title": "title review_title titre titel",
    "pros": "pros liked review_text_liked positives positive_review points_positifs pluspunten",
    "cons": "cons disliked review_text_disliked negatives negative_review points_negatifs minpunten",
    "id": "id review_id reviewid rid",
    "annotator": "annotator rater reader coder annotateur beoordelaar",
    "writer_rating": "writer_rating reviewer_rating reviewer_score stars star_rating etoiles sterren",
    "rating": "rating score note cijfer beoordeling",
    "writer_scale": "writer_scale",
    "language": "language lang langue taal",
}
_ROLE_OF_HEADER = {header: role for role, headers in _HEADERS.items() for header in headers.split()}
_SAMPLE_ROWS = 200

Rows = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Columns:
    roles: dict[str, int]
    meta: dict[str, int]
    notices: list[str]


def header_key(header: str) -> str:
    letters = "".join(c for c in unicodedata.normalize("NFKD", header.casefold()) if not unicodedata.combining(c))
    return re.sub(r"[\s_-]+", "_", letters.strip())


def count_known(header: Sequence[str]) -> int:
    return len({_ROLE_OF_HEADER.get(header_key(cell)) for cell in header if len(cell) < 40} - {None})


def meta_header(key: str) -> str:
    name = header_key(key)
    ours = name in _ROLE_OF_HEADER or name in READING_ROLES or name in OPINION_ROLES
    return META_PREFIX + key if ours or key.startswith(META_PREFIX) else key


def find_columns(header: Sequence[str], rows: Rows, *, may_guess_text: bool) -> Columns:
    keys = [header_key(cell) for cell in header]
    names = [key if key in _ROLE_OF_HEADER else cell.strip() for key, cell in zip(keys, header, strict=True)]
    for key, count in Counter(names).items():
        if key and count > 1:
            raise InvalidInputError(f"two columns are named {quoted(key)}. Rename one")
    sample = rows[:: max(len(rows) // _SAMPLE_ROWS, 1)]
    roles = {role: index for role in _HEADERS if (index := _column_for(role, keys, sample)) is not None}
    if "annotator" in roles and "target_start" in keys:
        roles |= {role: keys.index(role) for role in OPINION_ROLES if role in keys}
    if "annotator" in roles and ("rating" in roles or "target_start" in roles):
        own = READING_ROLES if "round" in keys else READING_ROLES[:3]  # Elsewhere "state" is a place.
        roles |= {role: keys.index(role) for role in own if role in keys and keys.index(role) not in roles.values()}
    else:
        roles.pop("annotator", None)
        if "rating" in roles and "writer_rating" not in roles:
            roles["writer_rating"] = roles.pop("rating")
        elif "rating" in roles and keys[roles["rating"]] != "rating":
            del roles["rating"]
    if not roles.keys() & {"text", "pros", "cons"}:
        if not may_guess_text:
            raise InvalidInputError("no column is named text. Add a header row that names it")
        roles["text"] = _longest_prose(header, sample, taken=set(roles.values()))

    notices = [
        f"The column {quoted(header[index].strip())} was taken as {role}"
        for role, index in roles.items()
        if keys[index] != role
    ]
    meta = {
        cell.strip().removeprefix(META_PREFIX) or f"column {index + 1}": index
        for index, cell in enumerate(header)
        if index not in roles.values()
    }
    return Columns(roles, meta, notices)


def _column_for(role: str, keys: list[str], sample: Rows) -> int | None:
    if role in keys:
        return keys.index(role)
    candidates = [keys.index(header) for header in _HEADERS[role].split() if header in keys]
    if role == "rating":
        # These two are also words for a remark and for the review itself.
        candidates = [
            i for i in candidates if keys[i] not in ("note", "beoordeling") or _mostly(parse_rating, sample, i)
        ]
    elif role in ("text", "pros", "cons"):
        # "review" can be a number or a code, and "liked" a yes or no.
        candidates = [
            i for i in candidates if not _mostly(parse_rating, sample, i) and not _mostly(parse_flag, sample, i)
        ]
        candidates.sort(key=lambda index: not any(" " in row[index].strip() for row in sample))
    return candidates[0] if candidates else None


def _mostly(parse: Callable[[str, str], object], sample: Rows, index: int) -> bool:
    """Whether `parse` reads most of the column's values."""
    balance = 0
    for cell in (row[index] for row in sample if not is_missing(row[index])):
        try:
            parse(cell, "")
            balance += 1
        except InvalidInputError:
            balance -= 1
    return balance > 0


def _mean_words(sample: Rows, index: int) -> float:
    # Scripts without spaces count by characters. An address or a code is one word, however long.
    words = (max(len(row[index].split()), sum(c >= "\u0e00" for c in row[index]) // 2) for row in sample)
    return sum(words) / max(len(sample), 1)


def _longest_prose(header: Sequence[str], sample: Rows, taken: set[int]) -> int:
    lengths = sorted(((_mean_words(sample, i), i) for i in range(len(header)) if i not in taken), reverse=True)
    (longest, index), (runner_up, _) = [*lengths, (0.0, 0), (0.0, 0)][:2]
    if longest < 2 or longest < 2 * runner_up:
        found = ", ".join(quoted(cell, 30) for cell in header[:12])
        raise InvalidInputError(f"no column is clearly the review's text among {found}. Name that column text")
    if len(header[index].split()) > 3 or header[index].rstrip().endswith((".", "!")):
        raise InvalidInputError("this looks like a review, not a header. Add a header row with a column named text")
    return index
