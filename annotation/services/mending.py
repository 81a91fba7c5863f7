"""Changing where a review's sentences part, in a running study. No span moves."""

from django.db import transaction
from django.utils.translation import gettext

from annotation.errors import InvalidInputError, quoted
from annotation.models import Gold, PastReading, Project
from annotation.opinions import renumber
from annotation.records import Opinion, Span
from annotation.sentences import sentence_at, sentences_of_lines
from annotation.services.codebook import Codebook
from annotation.services.locks import announce_change, lock_project


@transaction.atomic
def mend_sentences(project: Project, review_id: int, lines: str) -> None:
    """`lines` is the review's text with one sentence on each line."""
    lock_project(project.id)
    review = project.reviews.get(id=review_id)
    old = [tuple(span) for span in review.sentences]
    new = sentences_of_lines(review.text, lines, [section["span"] for section in review.sections])
    if new == old:
        return
    codebook = Codebook(project)
    answers = [
        *review.readings.all(),
        *PastReading.objects.filter(reading__review=review),
        *Gold.objects.filter(review=review),
    ]
    for answer in answers:
        if opinions := codebook.unpack(answer.opinions):
            moved = renumber(opinions, old, new)
            _refuse_cut_targets(review.text, moved, new)
            # Only the sentence changes: packing anew would make a merge of categories final.
            answer.opinions = [
                [opinion.sentence, *packed[1:]] for opinion, packed in zip(moved, answer.opinions or (), strict=True)
            ]
            answer.save(update_fields=["opinions"])

    origins = [sentence_at(old, start) for start, _ in new]
    review.out_of_scope = [index for index, origin in enumerate(origins) if origin in review.out_of_scope]
    if review.sentence_ids:
        repeats = [origins[:index].count(origin) for index, origin in enumerate(origins)]
        named = zip((review.sentence_ids[origin] for origin in origins), repeats, strict=True)
        review.sentence_ids = [f"{name}.{repeat}" if repeat else name for name, repeat in named]
    review.earlier_splits, review.sentences = [*review.earlier_splits, old], new
    review.save(update_fields=["sentences", "earlier_splits", "sentence_ids", "out_of_scope"])
    announce_change(project)


def _refuse_cut_targets(text: str, opinions: list[Opinion], sentences: list[Span]) -> None:
    for opinion in opinions:
        if opinion.target and opinion.sentence is not None:
            (start, end), (first, last) = opinion.target, sentences[opinion.sentence]
            if start < first or end > last:
                raise InvalidInputError(
                    gettext("Someone marked %(words)s as a target, so it must stay on one line.")
                    % {"words": quoted(text[start:end])}
                )
