"""A lead's own lexicon: a table of words, each with its polarity or its role."""

import csv
import math
from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

from annotation.errors import InvalidInputError, quoted
from annotation.formats.findings import Findings
from annotation.formats.label_mapping import USUAL_POLARITIES
from annotation.formats.sources import Source
from annotation.formats.tables import HEADER_SEARCH_ROWS
from models_ml.text.lexicons import MOST_TOKENS, Lexicon
from models_ml.text.words import folded, token_spans

MAX_LEXICON_BYTES = 20 * 2**20
_WORD_HEADERS = {"word", "term", "lemma", "token", "mot", "woord"}
_POLARITY_HEADERS = {"polarity", "sentiment", "valence", "score", "label", "polarité", "polariteit"}
_NEGATOR, _INTENSIFIER = "negator", "intensifier"
_SIGNS = {"positive": 1, "negative": -1, "neutral": 0}
_NAMED = {"+": 1, "-": -1} | {name: _SIGNS[usual] for name, usual in USUAL_POLARITIES.items() if usual in _SIGNS}


def read_lexicon(source: Source, encoding: str | None, findings: Findings) -> Lexicon:
    if source.size > MAX_LEXICON_BYTES:
        raise source.fault(f"it is larger than a lexicon's limit of {MAX_LEXICON_BYTES // 2**20} MB")
    named, numbered = defaultdict(list), defaultdict(list)
    roles: dict[str, set[str]] = {_NEGATOR: set(), _INTENSIFIER: set()}
    for place, word, value in _entries(source, encoding):
        with findings.at(place):
            if not (word and value):
                raise InvalidInputError("a row needs a word and its polarity")
            word = " ".join(tokens := [word[start:end] for start, end in token_spans(word, (0, len(word)))])
            if len(tokens) > MOST_TOKENS:
                findings.notice(f"An entry of over {MOST_TOKENS} words was passed over", place)
            elif value in roles:
                roles[value].add(word)
            elif value in _NAMED:
                named[word].append(float(_NAMED[value]))
            else:
                numbered[word].append(_number(value))
    findings.stop_if_faulty()
    largest = max((abs(value) for values in numbered.values() for value in values), default=0) or 1
    for word, values in numbered.items():
        named[word] += [value / largest for value in values]
    polarities = {word: mean for word, values in named.items() if (mean := fmean(values))}
    if not min(polarities.values(), default=0) < 0 < max(polarities.values(), default=0):
        raise source.fault("it needs both positive and negative words. Where polarity is a number, negative is below 0")
    return Lexicon(polarities, tuple(sorted(roles[_NEGATOR])), tuple(sorted(roles[_INTENSIFIER])))


def _entries(source: Source, encoding: str | None) -> Iterator[tuple[str, str, str]]:
    """Without a header, the word and its polarity are the first two columns."""
    lines = list(source.lines(encoding))
    # Commas come last, since they can be decimal ones.
    sample = [line for line in lines[:200] if line.strip()]
    separator = next((mark for mark in "\t;," if 2 * sum(mark in line for line in sample) > len(sample)), "|")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [folded(cell.strip()) for cell in row]) for row in reader if any(map(str.strip, row))]
    except csv.Error as error:
        raise source.fault(str(error), reader.line_num) from None
    columns, first = [0, 1], 0
    for index, (_, cells) in enumerate(rows[:HEADER_SEARCH_ROWS]):
        found = [[at for at, cell in enumerate(cells) if cell in names] for names in (_WORD_HEADERS, _POLARITY_HEADERS)]
        if all(found):
            columns, first = [each[0] for each in found], index + 1
            break
    if not first and all(cells[2:] in (["0"], ["1"]) and cells[1].isalpha() for _, cells in rows):
        # A row for each word and emotion, which says whether the word has it.
        rows = [(line, cells) for line, cells in rows if cells[2] == "1" and cells[1] in _NAMED]
    for line, cells in rows[first:]:
        word, value = (cells[at] if at < len(cells) else "" for at in columns)
        yield f"{source.name}, line {line}", word.partition("|")[0], value  # After a bar comes the part of speech.


def _number(value: str) -> float:
    try:
        if math.isfinite(number := float(value.replace(",", ".").replace("−", "-"))):
            return number
    except ValueError:
        pass
    raise InvalidInputError(f"{quoted(value)} is not a number, positive, negative, neutral, negator or intensifier")
