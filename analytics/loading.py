"""Turns a project's readings into the input of the plain-Python reports."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, OuterRef, Subquery

from analytics.calibration import Comparisons
from analytics.ratings import Ratings
from annotation.database import snapshot
from annotation.models import Project, Reading, User
from annotation.records import WRITER, Answer, Opinion
from annotation.services.codebook import Codebook

ASSISTED_CHOICES = {"exclude": [False], "include": [False, True], "only": [True]}


@dataclass(frozen=True)
class Study:
    project: Project
    ratings: Ratings
    opinions: list[dict[str, list[Opinion]]]
    tally: dict[str, Any]
    comparisons: Comparisons


def load_study(project: Project, assisted: str) -> Study:
    wanted = ASSISTED_CHOICES[assisted]
    with snapshot():
        project = Project.objects.get(id=project.id)
        codebook = Codebook(project)
        names = dict(User.objects.values_list("id", "username"))
        readings = project.readings.filter(counts=True, assisted__in=wanted)
        rows = list(readings.values_list("review", "annotator", "rating", "opinions"))
        rated = project.reviews.filter(writer_rating__isnull=False)
        writers = list(rated.values_list("id", "writer_rating", "writer_high"))
        left_out = _left_out(project, wanted)
        reviews = project.reviews.count()
        comparisons = _comparisons(project, codebook)

    ratings = [(review, names[person], rating) for review, person, rating, _ in rows if rating is not None]
    ratings += [(review, WRITER, rating * project.scale_high / high) for review, rating, high in writers]  # type: ignore[operator,misc]
    opinions: dict[int, dict[str, list[Opinion]]] = defaultdict(dict)
    readers: dict[int, int] = defaultdict(int)
    for review, person, _, packed in rows:
        readers[review] += 1
        if packed is not None:
            opinions[review][names[person]] = codebook.unpack(packed) or []
    tally = {
        "reviews": reviews,
        "readings": len(rows),
        "readers": len({person for _, person, _, _ in rows}),
        "shared_reviews": sum(count > 1 for count in readers.values()),
        "left_out": left_out,
        "coarser_writer_scale": any(high and high < project.scale_high for _, _, high in writers),
    }
    return Study(project, Ratings.of(ratings, project.scale, project.cuts), list(opinions.values()), tally, comparisons)


def _comparisons(project: Project, codebook: Codebook) -> Comparisons:
    """Each practice reading and check with its gold, and each repeat with the reading that it repeats."""
    kinds = (Reading.Kind.PRACTICE, Reading.Kind.CHECK, Reading.Kind.REPEAT)
    hidden = project.readings.filter(state=Reading.State.SUBMITTED, kind__in=kinds, assisted=False)
    first = Reading.objects.filter(review=OuterRef("review"), annotator=OuterRef("annotator"), round=OuterRef("round"))
    first = first.filter(kind=Reading.Kind.STUDY, state=Reading.State.SUBMITTED)
    rows = hidden.values_list(
        *("annotator__username", "kind", "rating", "opinions", "review__gold__rating", "review__gold__opinions"),
        Subquery(first.values("rating")),
        Subquery(first.values("opinions")),
    )
    comparisons: Comparisons = defaultdict(list)
    for name, kind, *values in rows:
        own, gold, earlier = (Answer(rating=values[i], opinions=codebook.unpack(values[i + 1])) for i in (0, 2, 4))
        comparisons[name, kind].append((own, earlier if kind == Reading.Kind.REPEAT else gold))
    return comparisons


def _left_out(project: Project, wanted: list[bool]) -> dict[str, int]:
    """How many readings the figures do not count, by reason."""
    others = project.readings.filter(version__gt=0).exclude(counts=True, assisted__in=wanted)
    reasons: dict[str, int] = defaultdict(int)
    for state, kind, counts, assisted, n in others.values_list("state", "kind", "counts", "assisted").annotate(
        Count("id")
    ):
        if counts:
            reasons["assisted" if assisted else "unaided"] += n
        elif state != Reading.State.SUBMITTED:
            reasons[state] += n
        else:
            reasons["superseded" if kind == Reading.Kind.STUDY else kind] += n
    return dict(sorted(reasons.items()))
