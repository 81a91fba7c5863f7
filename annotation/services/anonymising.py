"""Anonymising a person on request. Their readings stay, under a name that says nothing."""

import secrets
from collections.abc import Iterator

import msgspec
from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext

from annotation.errors import InvalidInputError
from annotation.models import AuditEntry, Import, Membership, Project, Reading, Snapshot, User
from annotation.names import name_key
from annotation.records import ReviewRecord, StudyFacts
from annotation.services import accounts, audit, members, mentions, removal, snapshots, uploads
from annotation.services.locks import announce_change, announce_edition, lock_project
from annotation.services.mentions import Mention, Name
from annotation.signals import person_anonymised


def projects_of(user: User) -> list[Project]:
    """Those that they are or were in, or have read, imported or changed anything in. Deleted ones too."""
    traces = (
        Reading.objects.filter(annotator=user),
        Membership.objects.filter(user=user),
        Import.objects.filter(uploaded_by=user),
        AuditEntry.objects.filter(Q(actor=user) | Q(person=user)),
    )
    any_trace = Q(*(Exists(rows.filter(project=OuterRef("id"))) for rows in traces), _connector=Q.OR)
    return list(Project.objects.filter(any_trace).order_by("id"))


def mentions_of(user: User) -> list[Mention]:
    return list(mentions.find(Name(user.username), projects_of(user)))


@transaction.atomic
def anonymise(admin: User, user: User, typed_name: str, *, replace_mentions: bool | None) -> User:
    """`replace_mentions` has no default where there are any: "Mark" in the guidelines may be a verb."""
    members.refuse_own_account(admin, user)
    removal.confirm(typed_name, user.username, "username")
    # An undone import can have left the name in any project's snapshots.
    every_project = [lock_project(key) for key in Project.objects.order_by("id").values_list("id", flat=True)]
    theirs, old_name, new_name = projects_of(user), user.username, _unused_name()
    name, found = Name(old_name), mentions_of(user)
    if found and replace_mentions is None:
        message = gettext("The name is also written in notes or other texts. Say whether to replace it there.")
        raise InvalidInputError(message, "replace_mentions")
    for project in every_project:
        _strip_imports(project, user, new_name, every_one=project in theirs)
        # A snapshot can hold a note that has been rewritten since, which nobody was asked about.
        in_texts = name if replace_mentions is not False and project in theirs else None
        redacted = [_rename_in(one, user, new_name, in_texts) for one in project.snapshots.iterator(chunk_size=1)]
        if project in theirs or any(redacted):
            accounts.remove_member(project, user)
            project.jobs.update(error="")
            person_anonymised.send(sender=User, project=project, old_name=old_name, new_name=new_name)
            announce_edition(project)
            announce_change(project)
            audit.record(audit.Action.PERSON_ANONYMISED, project, user)
    for mention in mentions_of(user) if replace_mentions else ():  # Found again, since the log has grown meanwhile.
        mention.replace(name, new_name)
    _close_account(user, new_name)
    audit.record(audit.Action.PERSON_ANONYMISED, None, user)
    removal.compact_afterwards()
    return user


def _unused_name() -> str:
    while accounts.find_user(name := f"anonymous-{secrets.token_hex(3)}"):
        pass
    return name


def _strip_imports(project: Project, user: User, new_name: str, *, every_one: bool) -> None:
    """In other people's projects, only those whose files have an annotator of exactly that name."""

    def names_them(log: Import) -> bool:
        summary, options = uploads.summary_of(log), uploads.options_of(log)
        names = [*(summary.layout.annotators if summary else ()), *options.annotators.values(), options.annotator or ""]
        return user.name_key in map(name_key, names)

    name, logs = Name(user.username), [log for log in project.imports.all() if every_one or names_them(log)]
    for log in logs:
        Import.objects.filter(id=log.id).update(file_names=name.replaced(log.file_names, new_name))
    uploads.strip(logs)


def _rename_in(frozen: Snapshot, user: User, new_name: str, in_texts: Name | None) -> bool:
    def renamed() -> Iterator[ReviewRecord]:
        for record in snapshots.records(frozen):
            for reading in record.readings or ():
                if name_key(reading.annotator) == user.name_key:
                    reading.annotator = new_name
                if in_texts:
                    reading.note = in_texts.replaced(reading.note, new_name)
            if in_texts:
                record.meta = in_texts.replaced(record.meta, new_name)
            yield record

    prose = {key: in_texts.replaced(frozen.facts[key], new_name) for key in ("name", "description")} if in_texts else {}
    facts = msgspec.convert(frozen.facts | prose, StudyFacts)
    pairs = zip(renamed(), snapshots.records(frozen), strict=True)
    if changed := facts != snapshots.facts(frozen) or any(new != old for new, old in pairs):
        snapshots.redact(frozen, renamed(), facts)
    return changed


def _close_account(user: User, new_name: str) -> None:
    accounts.set_admin(user, False)
    accounts.set_active(user, False)
    user.tokens.all().delete()
    user.refresh_from_db()
    user.username, user.identity, user.last_login = new_name, None, None
    user.set_unusable_password()
    user.save()
