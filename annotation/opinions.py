"""The rules that every opinion meets, whether it comes from a file or from an annotator."""

from collections.abc import Sequence

from msgspec.structs import replace

from annotation.errors import InvalidInputError
from annotation.records import Opinion, Span
from annotation.sentences import sentence_at

MAX_OPINIONS = 5000


def place_opinions(opinions: Sequence[Opinion], text: str, sentences: Sequence[Span]) -> list[Opinion]:
    """Check each opinion's offsets against the review, and give it a sentence where its spans show one."""
    if len(opinions) > MAX_OPINIONS:
        raise InvalidInputError(f"a reading holds at most {MAX_OPINIONS} opinions", "opinions")
    placed = []
    for index, opinion in enumerate(opinions):
        try:
            placed.append(_place(opinion, len(text), sentences))
        except InvalidInputError as error:
            field = ".".join(filter(None, [f"opinions[{index}]", error.field]))
            raise InvalidInputError(error.message, field) from None
    return placed


def renumber(opinions: Sequence[Opinion], old: Sequence[Span] | None, new: Sequence[Span]) -> list[Opinion]:
    """The opinions under another split of the text. No span moves. `old` is None where that split is unknown."""
    moved = []
    for opinion in opinions:
        if opinion.target:
            opinion = replace(opinion, sentence=sentence_at(new, opinion.target[0]))
        elif old and opinion.sentence is not None:
            start, end = old[opinion.sentence]
            anchor = next((term[0] for term in opinion.terms if start <= term[0] < end), start)
            # A sentence that began with spaces may now begin after them.
            opinion = replace(
                opinion, sentence=next((i for i, span in enumerate(new) if span[1] > anchor), len(new) - 1)
            )
        moved.append(opinion)
    return moved


def check_span(span: Span, length: int, field: str) -> None:
    if span[0] >= span[1]:
        raise InvalidInputError(f"{list(span)} is empty or runs backwards", field)
    if span[0] < 0 or span[1] > length:
        raise InvalidInputError(f"{list(span)} lies outside the text, which has {length} characters", field)


def _place(opinion: Opinion, length: int, sentences: Sequence[Span]) -> Opinion:
    target, sentence = opinion.target, opinion.sentence
    if not (target or opinion.unplaced_target or opinion.category or opinion.polarity):
        raise InvalidInputError("an opinion needs a target, a category or a polarity")
    if target:
        check_span(target, length, "target")
    for term in opinion.terms:
        check_span(term, length, "terms")
    if sentence is None:
        if not target:
            return opinion
        sentence = sentence_at(sentences, target[0])
        opinion = replace(opinion, sentence=sentence)
    elif not 0 <= sentence < len(sentences):
        raise InvalidInputError(f"{sentence} is not from 0 to {len(sentences) - 1}", "sentence")
    if target and not (sentences[sentence][0] <= target[0] and target[1] <= sentences[sentence][1]):
        raise InvalidInputError(f"{list(target)} is not inside its sentence, {list(sentences[sentence])}", "target")
    return opinion
