"""The choices of an export and of an archive. The page, the API and the command share them."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.archive.restoring import Restored, restore_archive
from annotation.errors import InvalidInputError
from annotation.formats.cells import parse_flag
from annotation.formats.selection import Split, parse_condition, parse_shares
from annotation.formats.writers import EXPORT_FORMATS
from annotation.forms.errors import require_valid
from annotation.models import Project, User
from annotation.names import EVERYONE
from annotation.services import snapshots
from annotation.services.exporting import ExportOptions


class _RepeatedField(forms.Field):
    widget = forms.MultipleHiddenInput


class _FlagField(forms.BooleanField):
    widget = forms.TextInput  # A checkbox takes "0" and "no" for true.

    def to_python(self, value: Any) -> bool:
        try:
            return value == "on" or parse_flag(str(value), "")
        except InvalidInputError as error:
            raise forms.ValidationError(error.message) from None


class ExportForm(forms.Form):
    format = forms.ChoiceField(choices=[(name, name) for name in EXPORT_FORMATS])
    labels = forms.CharField(required=False, empty_value=EVERYONE, help_text=_("An annotator's name, gold or all."))
    snapshot = forms.CharField(required=False, help_text=_("The name of a snapshot to export from."))
    everything = _FlagField(required=False, help_text=_("Also drafts, skips and readings that do not count."))
    meta = _RepeatedField(required=False, help_text=_("Only reviews with this metadata, as key=value."))
    pseudonyms = _FlagField(required=False, help_text=_("Replace annotators' names."))
    split = forms.CharField(required=False, help_text=_("Percentages for train, dev and test, such as 80/10/10."))
    seed = forms.IntegerField(required=False, min_value=0, max_value=10**9, help_text=_("Of the split."))

    def options(self, project: Project) -> ExportOptions:
        require_valid(self)
        chosen: dict[str, Any] = self.cleaned_data
        return ExportOptions(
            frozen=snapshots.find(project, chosen["snapshot"]),
            meta=[parse_condition(condition) for condition in chosen["meta"] or () if condition],
            split=Split(parse_shares(chosen["split"]), chosen["seed"] or 0) if chosen["split"] else None,
            **{name: chosen[name] for name in ("format", "labels", "everything", "pseudonyms")},
        )


class ArchiveForm(forms.Form):
    file = forms.FileField(label=_("Archive"), widget=forms.FileInput({"accept": ".zip"}))
    name = forms.CharField(
        label=_("Name"), help_text=_("Empty for the name that it had."), required=False, max_length=200
    )

    def restore(self, admin: User) -> Restored:
        require_valid(self)
        file = self.cleaned_data["file"]
        return restore_archive(file.name, file, name=self.cleaned_data["name"], admin=admin)
