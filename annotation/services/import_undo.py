"""Taking an import back: one that a person undoes, and one that failed, was stopped or was cut off half-way."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

import msgspec
from django.db import transaction
from django.db.models import Exists, F, OuterRef, ProtectedError, Q, QuerySet
from django.utils.translation import gettext

from annotation import database
from annotation.errors import ConflictError
from annotation.models import Amendment, Gold, Import, Offer, PastReading, Project, Reading, Review, User
from annotation.services import assignment, import_storage, jobs, projects, removal, suggestions
from annotation.services.locks import announce_change, announce_edition, lock_project


@dataclass
class SideEffects:
    """What an import did to the project besides adding reviews and answers."""

    created_project: bool = False
    settings: dict[str, tuple[int, int]] = field(default_factory=dict)  # Each before and after.
    categories: list[int] = field(default_factory=list)
    polarities: list[str] = field(default_factory=list)
    users: list[int] = field(default_factory=list)


def obstacle(log: Import) -> str:
    """Why it cannot be undone. Empty if it can."""
    if log.state != Import.State.DONE or log.finished_at is None:
        return gettext("Only an import of files that has finished can be undone.")
    if log.project.imports.filter(state=Import.State.WRITING).exists():
        return gettext("Another import is being saved. Try again when it has finished.")
    of_its_reviews = Q(review__imported_by=log)
    readings = Reading.shown.filter(of_its_reviews, project=log.project_id, version__gt=0).exclude(imported_by=log)
    gold = Gold.objects.filter(of_its_reviews, by_hand=True).exclude(imported_by=log)
    later = Amendment.objects.filter(made_by__finished_at__gt=log.finished_at, made_by__state=Import.State.DONE)
    later = later.filter(
        of_its_reviews
        | Q(review__in=log.amendments.values("review"))
        | Exists(Reading.objects.filter(review=OuterRef("review"), imported_by=log))
    )
    if later.exists() or any(answers.filter(imported_by__isnull=False).exists() for answers in (readings, gold)):
        return gettext("A later import added to these reviews. Undo that one first.")
    own_readings = Reading.objects.filter(imported_by=log)
    next_round = Reading.objects.filter(review=OuterRef("review"), annotator=OuterRef("annotator"), round__gt=1)
    if (
        readings.exists()
        or gold.exists()
        or own_readings.filter(Q(version__gt=1) | Exists(next_round.filter(imported_by=None))).exists()
        or Gold.objects.filter(imported_by=log, version__gt=1).exists()
        or import_storage.was_changed_since(list(log.amendments.all()))
    ):
        return gettext("People have worked on these reviews since, and undoing the import would remove their work.")
    return ""


@transaction.atomic
def undo(log: Import) -> None:
    """Its reviews and readings are gone from view at once. A job then deletes them."""
    project = lock_project(log.project_id)
    log.refresh_from_db(fields=["state", "finished_at"])
    if cause := obstacle(log):
        raise ConflictError(cause)
    log.state = Import.State.UNDOING
    log.save(update_fields=["state"])
    # Handed out but not begun. Without them, nothing can be saved on a hidden review.
    Reading.objects.filter(project=project, version=0, review__imported_by=log).delete()
    announce_change(project)
    jobs.request(project, "import")


@contextmanager
def sole_writer(slug: str) -> Iterator[None]:
    """Waits for any other import into the project. One that is still unfinished then has lost its process."""
    with database.exclusive(f"import into {slug}"):
        unfinished = Import.objects.filter(project__slug=slug, state__in=Import.HIDDEN)
        for log in unfinished.order_by(F("finished_at").desc(nulls_first=True)):
            _take_back(log)
        yield


def clear_away(project: Project) -> None:
    """Delete the rows of imports that were undone or cut off."""
    with sole_writer(project.slug):
        pass


def take_back_failed(log: Import) -> None:
    """Call it as the sole writer."""
    log.refresh_from_db()
    if log.state in Import.HIDDEN:
        _take_back(log)
        if _effects(log).created_project and not log.project.memberships.exists():
            with suppress(ProtectedError):
                log.project.delete()


def _take_back(log: Import) -> None:
    """Safe to run again after being cut off."""

    def in_turns(rows: QuerySet, work: Callable[[Sequence[int]], object]) -> None:
        def locked(batch: Sequence[int]) -> None:
            with transaction.atomic():
                lock_project(log.project_id)
                work(batch)

        database.in_turns(list(rows.values_list("pk", flat=True)), locked)

    def delete_readings(ids: Sequence[int]) -> None:
        readings = Reading.objects.filter(id__in=ids)
        reviews = list(set(readings.values_list("review", flat=True)))
        readings.only("id").delete()
        import_storage.recount(reviews)

    def revert(ids: Sequence[int]) -> None:
        amendments = Amendment.objects.filter(id__in=ids)
        for amendment in amendments:
            import_storage.revert(amendment)
        amendments.delete()

    in_turns(Review.objects.filter(imported_by=log), removal.delete_reviews)
    in_turns(Reading.objects.filter(imported_by=log), delete_readings)
    in_turns(Gold.with_hidden.filter(imported_by=log), lambda ids: Gold.with_hidden.filter(pk__in=ids).delete())
    in_turns(log.amendments.all(), revert)
    with transaction.atomic():
        project = _revert_side_effects(lock_project(log.project_id), log)
        log.refresh_from_db()
        if log.finished_at:
            log.state = Import.State.UNDONE
        elif log.stored_names:  # An upload is tried again, unless the person stopped it.
            log.state = Import.State.WAITING if log.state == Import.State.WRITING else Import.State.READY
        else:
            log.state, log.error = Import.State.FAILED, gettext("The import was stopped before it had finished.")
        log.save(update_fields=["state", "error"])
        assignment.apply(project)
        announce_change(project)


def _effects(log: Import) -> SideEffects:
    return msgspec.convert(log.side_effects, SideEffects)


def _revert_side_effects(project: Project, log: Import) -> Project:
    """Except what has come into use since."""
    effects = _effects(log)
    settings: dict[str, object] = {
        name: before
        for name, (before, after) in effects.settings.items()
        if getattr(project, name) == after and not (name.startswith("scale") and projects.has_ratings(project))
    }
    categories, polarities = _labels_in_use(project, log) if effects.categories or effects.polarities else ({}, {})
    kept = [name for name in project.polarities if name in polarities or name not in effects.polarities]
    if kept and kept != project.polarities:
        settings["polarities"] = kept
    unused = project.categories.filter(id__in=effects.categories, merged=None).exclude(id__in=categories)
    if unused.delete()[0]:
        suggestions.forget(project)
        announce_edition(project)
    for user in User.objects.filter(id__in=effects.users, is_admin=False, memberships=None, links=None, tokens=None):
        if not user.is_claimed:
            with suppress(ProtectedError):
                user.delete()
    return projects.update_project(project, **settings) if settings else project


def _labels_in_use(project: Project, log: Import) -> tuple[set[int], set[str]]:
    # What an earlier import left untouched cannot hold a label that came later, and is often most of the project.
    earlier = Q(version=1, imported_by__finished_at__lt=log.created_at)
    answers = [
        Reading.objects.filter(project=project).exclude(earlier),
        Gold.with_hidden.filter(review__project=project),
        PastReading.objects.filter(reading__project=project),
        Offer.objects.filter(reading__project=project),
    ]
    labels = {
        (category, polarity)
        for rows in answers
        for opinions in rows.values_list("opinions", flat=True).iterator()
        for _, _, category, polarity, *_ in opinions or ()
    }
    return {category for category, _ in labels if category}, {polarity for _, polarity in labels}
