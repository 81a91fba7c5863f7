from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.services.browsing import ReviewFilter

MAX_RATERS = 12


class ReviewFilterForm(forms.Form):
    search = forms.CharField(label=_("Words or id"), required=False, max_length=500, widget=forms.SearchInput)
    status = forms.ChoiceField(
        label=_("Show"),
        required=False,
        choices=[
            ("", _("All reviews")),
            ("unread", _("Not read yet")),
            ("open", _("Still in the queue")),
            ("shared", _("With two or more unaided readers")),
            ("skipped", _("Skipped by someone")),
            ("outdated", _("Read under earlier guidelines")),
            ("gold", _("With gold")),
        ],
    )
    reader = forms.CharField(label=_("Read by"), required=False, max_length=150)
    meta = forms.RegexField(
        "=",
        label=_("Metadata"),
        required=False,
        max_length=500,
        error_messages={"invalid": _("Write it as key=value.")},
        widget=forms.TextInput({"placeholder": _("key=value")}),
    )
    task = forms.ChoiceField(
        required=False, choices=[(name, name) for name in ("rating", "opinions")], widget=forms.HiddenInput
    )
    rater = forms.Field(required=False, widget=forms.MultipleHiddenInput)

    def chosen(self) -> ReviewFilter:
        self.is_valid()
        values = self.cleaned_data
        key, equals, value = values.get("meta", "").partition("=")
        return ReviewFilter(
            raters=tuple(name.replace("\0", "") for name in values["rater"][:MAX_RATERS] if name),
            meta=(key.strip(), value.strip()) if equals else None,
            **{name: values.get(name, "") for name in ("search", "reader", "status", "task")},
        )
