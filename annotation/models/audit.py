from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation.models.fields import DocumentField
from annotation.models.people import User
from annotation.models.projects import Project


class AuditEntry(models.Model):
    """Who changed or took out what. People are keys, never names, so that anonymising one reaches every entry."""

    class Action(models.TextChoices):
        ROLE_CHANGED = "role-changed", _("Role changed")
        QUOTA_CHANGED = "quota-changed", _("Quota changed")
        ACCOUNT_CHANGED = "account-changed", _("Account changed")
        LINK_MADE = "link-made", _("Link made")
        LINK_USED = "link-used", _("Link used")
        TOKEN_MADE = "token-made", _("Token made")
        TOKEN_REVOKED = "token-revoked", _("Token revoked")
        SETTINGS_CHANGED = "settings-changed", _("Settings changed")
        CATEGORIES_CHANGED = "categories-changed", _("Categories changed")
        GUIDELINES_CHANGED = "guidelines-changed", _("Guidelines changed")
        MODELS_CHANGED = "models-changed", _("Model settings changed")
        EXPORTED = "exported", _("Exported")
        PROJECT_CREATED = "project-created", _("Project created")
        PROJECT_DELETED = "project-deleted", _("Project deleted")
        PROJECT_RESTORED = "project-restored", _("Project restored")
        PROJECT_PURGED = "project-purged", _("Project purged")
        PERSON_ANONYMISED = "person-anonymised", _("Person anonymised")
        REVIEW_ERASED = "review-erased", _("Review erased")
        SNAPSHOT_REDACTED = "snapshot-redacted", _("Snapshot redacted")

    at = models.DateTimeField(auto_now_add=True)
    actor = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")  # Null: a command or a worker.
    action = models.CharField(max_length=30, choices=Action)
    project = models.ForeignKey(Project, models.SET_NULL, null=True, related_name="audit_entries")
    project_slug = models.CharField(max_length=80, blank=True)  # It outlives the project.
    person = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    details = DocumentField(default=dict)  # By name: a value, or {"from", "to"}.

    def __str__(self) -> str:
        return f"{self.action} at {self.at}"
