"""How far a study has come, how fast it goes, and who did how much."""

import math
from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any

from django.db.models import Avg, Count, Exists, Max, Min, OuterRef, Q, Sum
from django.utils import timezone

from annotation.models import Membership, Project, Reading, User
from annotation.services import queue, slots
from annotation.services.access import people_at_work
from annotation.services.loading import saved_readings

PACE_DAYS = 7


@dataclass(frozen=True)
class Progress:
    reviews: int  # Without those kept for practice and checks.
    finished_reviews: int
    filled_slots: int
    slots: int


@dataclass(frozen=True)
class Forecast:
    left: int
    sent_back: int
    per_day: float | None
    finish: date | None
    hours_left: float | None


@dataclass(frozen=True)
class Work:
    name: str
    study: int
    other: int  # Practice, checks, repeats and surplus.
    skipped: int
    recent: int
    hours: float
    seconds_each: float | None
    last_submit: datetime | None


def project_progress(project: Project) -> Progress:
    if project.assignment == Project.Assignment.EVERYONE:
        return _progress_of_everyone(project)
    study = project.reviews.filter(slots_wanted__gt=0)
    reviews = Counter(
        {
            (wanted, taken): n
            for wanted, taken, n in study.values_list("slots_wanted", "slots_taken").annotate(n=Count("*"))
        }
    )
    # A slot is taken by a reading or by a lease. The leases are few, so they are looked up and taken off.
    has_read = Reading.objects.filter(review=OuterRef("review"), annotator=OuterRef("annotator"), counts=True)
    leased = project.readings.filter(~Exists(has_read), lease_until__isnull=False, review__slots_wanted__gt=0)
    leases_by_review = Counter(leased.values_list("review", "review__slots_wanted", "review__slots_taken"))
    for (_, wanted, taken), leases in leases_by_review.items():
        reviews[wanted, taken] -= 1
        reviews[wanted, taken - leases] += 1
    return Progress(
        reviews=reviews.total(),
        finished_reviews=sum(n for (wanted, read), n in reviews.items() if read >= wanted),
        filled_slots=sum(n * min(read, wanted) for (wanted, read), n in reviews.items()),
        slots=sum(n * wanted for (wanted, _), n in reviews.items()),
    )


def forecast(project: Project, progress: Progress) -> Forecast:
    """At the pace of the last seven days, or of the days since the first reading if those are fewer."""
    today = timezone.now().date()
    counted = project.readings.filter(kind=Reading.Kind.STUDY, submitted_at__isnull=False)
    began = counted.aggregate(first=Min("submitted_at"))["first"]
    recent = counted.filter(submitted_at__gte=_start_of_pace_window())
    totals = recent.aggregate(n=Count("*"), timed=Count("seconds"), seconds=Sum("seconds"))
    later_rounds = project.readings.filter(kind=Reading.Kind.STUDY, state=Reading.State.DRAFT, round__gt=1)
    sent_back = later_rounds.filter(annotator__in=people_at_work(project)).count()
    left = progress.slots - progress.filled_slots + sent_back
    per_day = totals["n"] / min((today - began.date()).days + 1, PACE_DAYS) if totals["n"] else None
    return Forecast(
        left=left,
        sent_back=sent_back,
        per_day=per_day,
        finish=today + timedelta(days=min(math.ceil(left / per_day), 36_500)) if per_day and left else None,
        hours_left=left * totals["seconds"] / totals["timed"] / 3600 if totals["timed"] else None,
    )


def work_by_person(project: Project, only: User | None = None) -> list[Work]:
    """Everyone with readings, and the members who have none yet."""
    readings = saved_readings(project)
    members = project.memberships.all()
    if only:
        readings, members = readings.filter(annotator=only), members.filter(user=only)
    submitted = Q(state=Reading.State.SUBMITTED)
    rows: Any = readings.values("annotator").annotate(
        study=Count("id", filter=submitted & Q(kind=Reading.Kind.STUDY)),
        other=Count("id", filter=submitted & ~Q(kind=Reading.Kind.STUDY)),
        skipped=Count("id", filter=Q(state=Reading.State.SKIPPED)),
        recent=Count("id", filter=Q(submitted_at__gte=_start_of_pace_window())),
        all_seconds=Sum("seconds", default=0.0),
        seconds_each=Avg("seconds", filter=submitted),
        last_submit=Max("submitted_at"),
    )
    work = {name: Work(name, 0, 0, 0, 0, 0, None, None) for name in members.values_list("user__username", flat=True)}
    names = dict(User.objects.filter(id__in=[row["annotator"] for row in rows]).values_list("id", "username"))
    for row in rows:
        name, hours = names[row.pop("annotator")], row.pop("all_seconds") / 3600
        work[name] = Work(name=name, hours=hours, **row)
    return sorted(work.values(), key=lambda person: (-person.recent, -person.study, person.name))


def own_progress(project: Project, user: User) -> dict[str, int | None]:
    """What is left is not told while there are checks or repeats: it would stand still on each of them."""
    done = project.readings.filter(annotator=user, state=Reading.State.SUBMITTED).count()
    if project.check_percent or project.repeat_percent:
        return {"done": done, "left": None}
    left = slots.count_open_reviews(project, user)
    quota = queue.left_of_quota(project, user)
    return {
        "done": done,
        "left": (left if quota is None else min(left, quota)) + queue.open_drafts(project, user).count(),
    }


def _progress_of_everyone(project: Project) -> Progress:
    """Everyone is each active annotator, and each lead who has begun."""
    began = Exists(project.readings.filter(annotator=OuterRef("user"), counts=True))
    team = project.memberships.filter(Q(role=Membership.Role.ANNOTATOR) | began, user__is_active=True).values("user")
    size, reviews = team.count(), project.reviews.filter(slots_wanted__gt=0).count()
    theirs = project.readings.filter(annotator__in=team, review__slots_wanted__gt=0)
    skips = Q(state=Reading.State.SKIPPED, kind=Reading.Kind.STUDY, round=1)  # Nobody else can read it for them.
    finished = theirs.filter(Q(counts=True) | skips).values("review").annotate(n=Count("*")).filter(n=size).count()
    return Progress(
        reviews, finished, theirs.filter(counts=True).count(), reviews * size - theirs.filter(skips).count()
    )


def _start_of_pace_window() -> datetime:
    return timezone.now().replace(hour=0, minute=0, second=0, microsecond=0) - timedelta(days=PACE_DAYS - 1)
