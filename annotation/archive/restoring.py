"""Makes a new project from an archive: all of it, or nothing."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any

from django.db import DataError, IntegrityError, connection, models, transaction
from django.db.models import F
from django.db.models.functions import Coalesce
from django.utils.translation import gettext
from msgspec.structs import asdict

from annotation.archive import tables
from annotation.archive.reading import Archive, read_archive
from annotation.archive.tables import Table
from annotation.database import batches, insert_rows
from annotation.errors import BadFileError, ConflictError, Fault, InvalidInputError, quoted
from annotation.models import Category, Gold, Import, Project, Snapshot, User
from annotation.names import name_key
from annotation.services import accounts, audit, categories, projects, slots
from annotation.services.gold import basis_of
from annotation.services.import_options import ImportSummary
from annotation.services.queue import new_key
from annotation.signals import snapshot_frozen

_NAMES_SHOWN = 12


@dataclass(frozen=True)
class Restored:
    project: Project
    summary: ImportSummary


def restore_archive(file_name: str, file: IO[bytes], *, name: str = "", admin: User | None = None) -> Restored:
    """`name` replaces the project's own, which this installation may have already."""
    archive = read_archive(file_name, file)  # Before the transaction, for which annotators' saves wait on SQLite.
    [settings] = archive.rows[tables.PROJECT]
    settings.name, settings.slug = name or settings.name, projects.slug_of(name or settings.slug)
    try:
        with transaction.atomic():
            if projects.find_project(settings.slug):
                message = gettext("There is a project %(slug)s here already. Give this one another name.")
                raise ConflictError(message % {"slug": quoted(settings.slug)})
            return _Restorer(archive).restore(admin)
    except (IntegrityError, DataError, OverflowError, InvalidInputError) as error:
        raise BadFileError(Fault(file_name, f"it breaks a rule: {str(error).splitlines()[0]}")) from None


class _Restorer:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._new_ids: dict[Any, dict[int | None, Any]] = {}

    def restore(self, admin: User | None) -> Restored:
        rows = self._archive.rows
        notices = self._settle_people()
        insert_rows(Project, self._values(tables.PROJECT))
        project = Project.objects.get(slug=rows[tables.PROJECT][0].slug)
        self._new_ids[Project] = {rows[tables.PROJECT][0].id: project.id}
        summary = self._summary(project, notices)
        log = Import.objects.create(
            project=project,
            uploaded_by=admin,
            state=Import.State.DONE,
            file_names=[self._archive.name],
            summary=summary,
        )
        for table in tables.TABLES[1:]:
            own = {"imported_by_id": log.id} if table is tables.REVIEWS else {}
            self._insert(project, table, own)
        audit.record(audit.Action.PROJECT_CREATED, project, source="archive")
        for member in project.memberships.select_related("user"):
            audit.record_changes(audit.Action.ROLE_CHANGED, project, {}, {"role": member.role}, member.user)
        self._finish(project)
        return Restored(Project.objects.get(id=project.id), summary)

    def _settle_people(self) -> list[str]:
        """Readings go to the account of that name, as in an import. Only a new account is let into the project."""
        known = accounts.ids_by_name_key()
        ids = self._new_ids[User] = {None: None}
        existing = {}
        for person in self._archive.people:
            if name_key(person.username) in known:
                ids[person.id], existing[person.id] = known[name_key(person.username)], person.username
            else:
                ids[person.id] = (user := accounts.get_or_create_user(person.username)).id
                if not person.is_active:
                    accounts.set_active(user, False)
        members = self._archive.rows[tables.MEMBERS]
        kept_out = [existing[row.user_id] for row in members if row.user_id in existing]
        members[:] = [row for row in members if row.user_id not in existing]
        notices = [gettext("Its members have no password here. Send each a new link from People.")] if members else []
        if existing:
            message = gettext("These names have an account here already, which now has their readings: %(names)s.")
            names = ", ".join([*existing.values()][:_NAMES_SHOWN])
            more = f" (+{len(existing) - _NAMES_SHOWN})" if len(existing) > _NAMES_SHOWN else ""
            notices.append(message % {"names": names + more})
        if kept_out:
            message = gettext(
                "These were members there. Add them under People, if they are the same people: %(names)s."
            )
            notices.append(message % {"names": ", ".join(kept_out)})
        return notices

    def _insert(self, project: Project, table: Table, own: dict[str, Any]) -> None:
        rows = self._archive.rows[table]
        if is_referred_to := table in (tables.CATEGORIES, tables.REVIEWS, tables.READINGS):
            rows.sort(key=lambda row: row.id)
        insert_rows(table.model, (values | own for values in self._values(table)))
        if is_referred_to:
            # Ids rise in the order of insertion, and nobody else can see this project yet.
            new = table.model._base_manager.filter(project=project).order_by("pk").values_list("pk", flat=True)
            self._new_ids[table.model] = {None: None} | dict(zip((row.id for row in rows), new, strict=True))

    def _values(self, table: Table) -> Iterator[dict[str, Any]]:
        """The table's rows as `insert_rows` takes them, with this installation's ids."""
        keys = [field for field in table.fields if field.is_relation]
        moments = [field for field in table.fields if isinstance(field, models.DateField)]
        for row in self._archive.rows[table]:
            values = asdict(row)
            values.pop("id", None)
            for key in keys:
                is_merge = key.related_model is table.model  # Set once all categories have their ids.
                values[key.attname] = None if is_merge else self._new_ids[key.related_model][values[key.attname]]
            for field in moments:
                values[field.attname] = field.get_db_prep_value(values[field.attname], connection)
            for opinion in values.get("opinions") or ():
                opinion.category = self._new_ids[Category][opinion.category]
            if table is tables.READINGS and values["key"] is not None:
                values["key"] = new_key()
            yield values

    def _finish(self, project: Project) -> None:
        ids = self._new_ids[Category]
        for row in self._archive.rows[tables.CATEGORIES]:
            if row.merged_into_id is not None:
                Category.objects.filter(pk=ids[row.id]).update(merged_into=ids[row.merged_into_id])
        Gold.objects.filter(review__project=project).update(basis=F("basis") + Coalesce(basis_of("review"), 0))
        for batch in batches(list(project.reviews.values_list("id", flat=True))):
            slots.recount(batch)
        # These check the settings as they would a lead's, and have the workers compute what was left behind.
        projects.update_project(project)
        categories.save_categories(project, [])
        if self._archive.rows[tables.SNAPSHOTS]:
            snapshot_frozen.send(sender=Snapshot, project=project)

    def _summary(self, project: Project, notices: list[str]) -> ImportSummary:
        rows = self._archive.rows
        saved = [row for row in rows[tables.READINGS] if row.version]
        return ImportSummary(
            project.slug,
            reviews=len(rows[tables.REVIEWS]),
            readings=len(saved),
            opinions=sum(len(row.opinions or ()) for row in saved),
            gold=len(rows[tables.GOLD]),
            notices=notices,
        )
