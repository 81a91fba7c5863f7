"""Which column of a table holds what."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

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
_TYPED_OPINION_ROLES = ("target", "occurrence", "category", "polarity", "terms")
_PROSE_ROLES = {"text", "pros", "cons"}
# A role's own name comes first, and is taken on trust.
_HEADERS = {
    "text": "text review_text reviewtext review_body review_snippet review body content comment comments "
    "texte texte_de_l'avis avis critique commentaire tekst recensietekst reviewtekst recensie",
    "title": "title review_title review_headline titre titel",
    "pros": "pros liked review_text_liked positives positive_review points_positifs points_forts avantages "
    "pluspunten voordelen",
    "cons": "cons disliked review_text_disliked negatives negative_review points_negatifs points_faibles "
    "inconvenients minpunten nadelen",
    "id": "id review_id reviewid rid identifiant",
    "annotator": "annotator rater reader coder annotateur lecteur beoordelaar lezer",
    "writer_rating": "writer_rating reviewer_rating reviewer_score stars star_rating overall etoiles sterren",
    "rating": "rating score note cijfer waardering beoordeling",
    "writer_scale": "writer_scale",
    "language": "language lang langue taal",
}
_ROLE_OF_HEADER = {header: role for role, headers in _HEADERS.items() for header in headers.split()}
_SCALE_IN_HEADER = re.compile(
    r"(?<![\s_])[\s_]*[(\[]?(?:(?<![\d_-])(\d)\s*(?:-|–|to|à|tot)|/|\bout of|\bsur)\s*(\d{1,3})[)\]]?\s*$",
    re.IGNORECASE,
)
_PERSON = "annotator|rater|reader|coder|judge|annotateur|lecteur|juge|beoordelaar|lezer"
_PERSONS_COLUMN = re.compile(rf"(?:rating_)?(?:{_PERSON})(?:_.+|\d+)")
_RATING_AND_NAME = re.compile(r"rating(?:[\s_.:-]+|(?=\d))(.+)|(.*?[^\s_.:-])[\s_.:-]+rating", re.IGNORECASE)
# Sites rate aspects in columns like rating_service. One of these among the names shows that they are not people.
_NOT_PEOPLE = re.compile(
    "overall|total|global|average|avg|mean|max|min|count|date|user|review|product|service|value|price|location|clean"
    "|room|food|quality|staff|comfort|sleep|atmosphere|ambi[ae]nce|facilit|breakfast|deliver|design|taste|story|balance"
    "|prix|chambre|proprete|accueil|prijs|kamer|ligging|eten|personeel|predict|model|text|norm"
)

Rows = Sequence[Sequence[str]]


@dataclass
class Columns:
    names: list[str]
    roles: dict[str, int] = field(default_factory=dict)
    readers: dict[str, int] = field(default_factory=dict)  # Annotators who have a column of their own.
    meta: dict[str, int] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    problem: str = ""  # Why the table cannot be read. The rest is filled in even so, for the person to correct.

    def role_of(self, index: int) -> str:
        taken = dict.fromkeys(self.readers.values(), "reader") | {i: role for role, i in self.roles.items()}
        return taken.get(index, "meta" if index in self.meta.values() else "ignore")

    def scale_in_header(self, index: int) -> tuple[int, int] | None:
        """As in "Rating (1-5)" or "Note /10"."""
        match = _SCALE_IN_HEADER.search(self.names[index])
        return (int(match[1] or 1), int(match[2])) if match else None


def header_key(header: str) -> str:
    key = _plain(header)
    bare = _plain(_SCALE_IN_HEADER.sub("", header)) if len(header) < 40 else key
    return bare if _ROLE_OF_HEADER.get(bare) in ("rating", "writer_rating") else key


def count_known(header: Sequence[str]) -> int:
    return len(_known_roles(header))


def holds_reviews(header: Sequence[str]) -> bool:
    """Whether it names a text, or the ids and ratings of reviews that are elsewhere."""
    roles = _known_roles(header)
    return bool(roles & _PROSE_ROLES) or {"id", "rating"} <= roles


def meta_header(key: str) -> str:
    name = header_key(key)
    ours = name in _ROLE_OF_HEADER or name in READING_ROLES or name in OPINION_ROLES
    a_readers = _PERSONS_COLUMN.fullmatch(name) or _RATING_AND_NAME.fullmatch(key.strip())
    return META_PREFIX + key if ours or a_readers or key.startswith(META_PREFIX) else key


def find_columns(header: Sequence[str], sample: Rows, choices: Mapping[str, str], *, is_annotators: bool) -> Columns:
    columns = Columns([cell.strip() or f"column {index + 1}" for index, cell in enumerate(header)])
    asked = {header_key(name): role for name, role in choices.items()}
    chosen = {
        index: role
        for index, name in enumerate(columns.names)
        if (role := choices.get(name) or asked.get(header_key(name)))
    }
    # A column that the person has placed is no candidate for anything else.
    keys = ["" if index in chosen else header_key(name) for index, name in enumerate(columns.names)]
    try:
        _refuse_twins(columns.names)
        _place_chosen(columns, chosen)
        _place_known(columns, keys, sample, is_annotators=is_annotators)
        if not columns.roles.keys() & _PROSE_ROLES:
            _place_text(columns, keys, sample)
    except InvalidInputError as error:
        columns.problem = str(error)

    taken = {*columns.roles.values(), *columns.readers.values(), *(i for i in chosen if chosen[i] == "ignore")}
    columns.meta = {
        name.removeprefix(META_PREFIX) or f"column {index + 1}": index
        for index, name in enumerate(columns.names)
        if index not in taken
    }
    columns.notices = [
        *(
            f"The column {quoted(columns.names[index])} was taken as {role}"
            for role, index in columns.roles.items()
            if index not in chosen and keys[index] != role
        ),
        *_about_readers(columns, keys, sample),
    ]
    return columns


def _plain(header: str) -> str:
    letters = "".join(c for c in unicodedata.normalize("NFKD", header.casefold()) if not unicodedata.combining(c))
    return re.sub(r"[\s_-]+", "_", letters.strip().replace("’", "'"))


def _known_roles(header: Sequence[str]) -> set[str]:
    return {role for cell in header if len(cell) < 40 and (role := _ROLE_OF_HEADER.get(header_key(cell)))}


def _refuse_twins(names: list[str]) -> None:
    for name, count in Counter(key if (key := _plain(name)) in _ROLE_OF_HEADER else name for name in names).items():
        if count > 1:
            raise InvalidInputError(f"two columns are named {quoted(name)}. Rename one")


def _place_chosen(columns: Columns, chosen: Mapping[int, str]) -> None:
    for index, role in chosen.items():
        if role == "reader":
            _add_reader(columns, index)
        elif role not in ("meta", "ignore") and columns.roles.setdefault(role, index) != index:
            both = " and ".join(quoted(columns.names[i]) for i in (columns.roles[role], index))
            raise InvalidInputError(f"{both} cannot both be the {role}")


def _place_known(columns: Columns, keys: list[str], sample: Rows, *, is_annotators: bool) -> None:
    roles, chosen = columns.roles, set(columns.roles)
    roles |= {role: i for role in _HEADERS if role not in roles and (i := _column_for(role, keys, sample)) is not None}
    if "annotator" in roles and "target_start" in keys:
        roles |= {role: keys.index(role) for role in OPINION_ROLES if role in keys}
    elif "annotator" in roles and "target" in keys and {"category", "polarity"} & set(keys):
        roles |= {role: keys.index(role) for role in _TYPED_OPINION_ROLES if role in keys}
    if "annotator" in roles and roles.keys() & {"rating", "target", "target_start"}:
        own = READING_ROLES if "round" in keys else READING_ROLES[:3]  # Elsewhere "state" is a place.
        roles |= {role: keys.index(role) for role in own if role in keys and keys.index(role) not in roles.values()}
        return
    if "annotator" in chosen:
        raise InvalidInputError("a column is the annotator, but none is the reader's rating")
    roles.pop("annotator", None)
    for index in _readers_columns(columns, keys, sample):
        _add_reader(columns, index)
    # Ids and ratings alone are what a reader hands in.
    is_annotators |= roles.keys() == {"id", "rating"} and all(_mean_words(sample, i) < 2 for i in range(len(keys)))
    if "rating" in roles and "rating" not in chosen and (columns.readers or not is_annotators):
        if "writer_rating" not in roles:
            roles["writer_rating"] = roles.pop("rating")
        elif keys[roles["rating"]] != "rating":
            del roles["rating"]


def _readers_columns(columns: Columns, keys: list[str], sample: Rows) -> list[int]:
    free = [index for index, key in enumerate(keys) if key and index not in columns.roles.values()]
    free = [index for index in free if not columns.names[index].startswith(META_PREFIX)]
    people = [i for i in free if _PERSONS_COLUMN.fullmatch(keys[i]) and not keys[i].endswith("_id")]
    named = [i for i in free if i not in people and _RATING_AND_NAME.fullmatch(columns.names[i])]
    if any(_NOT_PEOPLE.match(_plain(_readers_name(columns.names[index]))) for index in named):
        named = []
    found = sorted(index for index in people + named if _mostly(parse_rating, sample, index))
    return found if len(found) > 1 else []


def _readers_name(header: str) -> str:
    match = _RATING_AND_NAME.fullmatch(header := _SCALE_IN_HEADER.sub("", header))
    return match[1] or match[2] if match else header


def _add_reader(columns: Columns, index: int) -> None:
    name = _readers_name(columns.names[index])
    if columns.readers.setdefault(name, index) != index:
        raise InvalidInputError(f"two columns are the ratings of {quoted(name)}")


def _about_readers(columns: Columns, keys: list[str], sample: Rows) -> list[str]:
    if guessed := [name for name, index in columns.readers.items() if keys[index]]:
        return [f"Columns were taken as the ratings of {', '.join(map(quoted, guessed))}"]
    for name, index in columns.meta.items():
        if _ROLE_OF_HEADER.get(keys[index]) == "rating" and _mostly(parse_rating, sample, index):
            advice = f"If it holds a reader's ratings, say so (--column {name}=rating on the command line)"
            return [f"{quoted(name)} was kept as metadata. {advice}"]
    likely = [name for name, index in columns.meta.items() if keys[index] and _looks_like_ratings(sample, index)]
    if len(likely) < 2 or columns.readers or "rating" in columns.roles:
        return []
    return [
        f"{', '.join(map(quoted, likely[:8]))} were kept as metadata. If each holds one annotator's ratings, "
        f"say so (--column {likely[0]}=reader on the command line)"
    ]


def _looks_like_ratings(sample: Rows, index: int) -> bool:
    values = {row[index].strip() for row in sample if not is_missing(row[index])}
    return bool(values) and values <= set(map(str, range(1, 11)))


def _column_for(role: str, keys: list[str], sample: Rows) -> int | None:
    if role in keys:
        return keys.index(role)
    candidates = [keys.index(header) for header in _HEADERS[role].split() if header in keys]
    if role in ("rating", "writer_rating"):
        # These are also words for a remark and for the review itself.
        doubtful = ("note", "beoordeling", "waardering", "overall")
        candidates = [i for i in candidates if keys[i] not in doubtful or _mostly(parse_rating, sample, i)]
    elif role in _PROSE_ROLES:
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


def _place_text(columns: Columns, keys: list[str], sample: Rows) -> None:
    """The column that is clearly the longest prose."""
    taken = {*columns.roles.values(), *columns.readers.values()}
    lengths = sorted(
        ((_mean_words(sample, i), i) for i, key in enumerate(keys) if key and i not in taken), reverse=True
    )
    (longest, index), (runner_up, _) = [*lengths, (0.0, 0), (0.0, 0)][:2]
    if (
        longest < 2
        and "id" in columns.roles
        and (columns.readers or columns.roles.keys() & {"rating", "writer_rating"})
    ):
        return  # Ratings of reviews that another file, or the project, has.
    if longest < 2 or longest < 2 * runner_up:
        found = ", ".join(quoted(name, 30) for name in columns.names[:12])
        raise InvalidInputError(
            f"no column is clearly the review's text among {found}. "
            "Say which it is (--column NAME=text on the command line)"
        )
    if len(columns.names[index].split()) > 3 or columns.names[index].endswith((".", "!")):
        raise InvalidInputError(
            "this looks like a review, not a header. Say that there is none (--header-row 0 on the command line)"
        )
    columns.roles["text"] = index
