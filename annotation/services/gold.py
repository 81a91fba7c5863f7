"""Deciding a review's gold, by hand or in bulk."""

from collections.abc import Mapping, Sequence

from django.db import transaction
from django.db.models import BigIntegerField, F, OuterRef, QuerySet, Subquery, Sum
from django.utils.translation import gettext

from annotation.database import in_turns, insert_rows
from annotation.errors import ConflictError, InvalidInputError
from annotation.models import Gold, Project, Reading, Review, User
from annotation.records import Answer, State
from annotation.services import assignment
from annotation.services.answers import Change, check_labels, check_rating, placed_opinions
from annotation.services.codebook import Codebook, Packed
from annotation.services.locks import announce_change, lock_project


class Decision(Change):
    """`version` is the gold's that the lead saw, or 0. `basis` is that of the readings that they saw."""

    state: State = "submitted"
    basis: int | None = None


def basis_of(review_field: str) -> Subquery:
    """A checksum of a review's counting readings. It rises when one is added, revised or replaced by a new round."""
    counting = Reading.objects.filter(review=OuterRef(review_field), counts=True).values("review")
    return Subquery(
        counting.annotate(basis=Sum(F("id") * 1000 + F("version"), output_field=BigIntegerField())).values("basis")
    )


def flagged(project: Project) -> QuerySet[Gold]:
    """Gold under which a reading has changed since it was decided."""
    return Gold.objects.filter(review__project=project, basis__isnull=False).exclude(basis=basis_of("review"))


@transaction.atomic
def decide(project: Project, lead: User, review_id: int, decision: Decision) -> Gold:
    project = lock_project(project.id)
    review = project.reviews.get(id=review_id)
    current = Gold.objects.filter(review=review).first()
    if decision.version != (current.version if current else 0) and current and current.by_hand:
        raise ConflictError(gettext("Someone else has decided this review meanwhile. Load the page again to see it."))
    codebook = Codebook(project)
    # A retired label can be kept from a reading, and a task that is switched off from the gold so far.
    packed = [*review.readings.values_list("opinions", flat=True), current.opinions if current else None]
    known = [opinion for opinions in packed for opinion in codebook.unpack(opinions) or ()]
    decision.state = "submitted"
    opinions = placed_opinions(project, review, decision, codebook.unpack(packed[-1]), codebook)
    check_rating(project, decision, None)
    check_labels(project, opinions or [], known, codebook, final=True)
    rating = decision.rating if project.rates or not current else current.rating
    return _save(project, lead, review, rating, codebook.pack(opinions), decision.basis)


@transaction.atomic
def copy_reading(project: Project, lead: User, review: Review, reading_id: int | None) -> None:
    """Make a copy of a submitted reading the review's gold. With no reading, it has none."""
    project = lock_project(project.id)
    if reading_id is None:
        Gold.objects.filter(review=review).delete()
        assignment.apply(project)
        announce_change(project)
        return
    reading = review.readings.filter(id=reading_id, state=Reading.State.SUBMITTED).first()
    if reading is None:
        raise InvalidInputError(gettext("Only a submitted reading of this review can become its gold."))
    _save(project, lead, review, reading.rating, reading.opinions, None)


def store_consensus(project: Project, answers: Mapping[int, tuple[int, Answer | None]]) -> None:
    """For each review: the basis that it was computed on, and the consensus or None for a tie. Hand-made gold stays.

    It is written in short turns, so that saves go on meanwhile.
    """

    @transaction.atomic
    def store(batch: Sequence[int]) -> None:
        locked = lock_project(project.id)
        codebook = Codebook(locked)
        Gold.objects.filter(review__in=batch, by_hand=False).delete()
        undecided = Review.shown.filter(id__in=batch, gold=None).values_list("id", flat=True)
        rows = [
            {"review_id": review, "rating": answer.rating, "opinions": codebook.pack(answer.opinions), "basis": basis}
            # Version 0, so that a page which showed it conflicts with any decision made by hand.
            | {"by_hand": False, "version": 0}
            for review in undecided
            for basis, answer in [answers[review]]
            if answer
        ]
        insert_rows(Gold, rows)
        announce_change(locked)

    in_turns(list(answers), store)


def _save(
    project: Project, lead: User, review: Review, rating: int | None, opinions: Packed | None, basis: int | None
) -> Gold:
    gold = Gold.objects.filter(review=review).first() or Gold(review=review, version=0)
    gold.rating, gold.opinions, gold.by_hand, gold.decided_by = rating, opinions, True, lead
    gold.basis = basis or Review.objects.filter(id=review.id).values_list(basis_of("id"), flat=True).get()
    gold.version += 1
    gold.save()
    if project.practice_reviews or project.check_percent:
        assignment.apply(project)
    announce_change(project)
    return gold
