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
    rater = forms.Field(required=False, widget=forms.MultipleHiddenInput)

    def chosen(self) -> ReviewFilter:
        self.is_valid()
        values = self.cleaned_data
        raters = tuple(name.replace("\0", "") for name in [*values["rater"][:MAX_RATERS], values.get("reader")] if name)
        key, equals, value = values.get("meta", "").partition("=")
        meta = (key.strip(), value.strip()) if equals else None
        return ReviewFilter(search=values.get("search", ""), raters=raters, status=values.get("status", ""), meta=meta)
