from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.services.browsing import ReviewFilter

MAX_RATERS = 12


class ReviewFilterForm(forms.Form):
    search = forms.CharField(label=_("Words or id"), required=False, max_length=500, widget=forms.SearchInput)
    status = forms.ChoiceField(
        label=_("Show"),
        required=False,
        choices=[("", _("All reviews")), ("unread", _("Not read yet")), ("shared", _("With two or more readers"))],
    )
    rater = forms.Field(required=False, widget=forms.MultipleHiddenInput)

    def chosen(self) -> ReviewFilter:
        self.is_valid()
        values = self.cleaned_data
        raters = tuple(name.replace("\0", "") for name in values["rater"][:MAX_RATERS] if name)
        return ReviewFilter(search=values.get("search", ""), raters=raters, status=values.get("status", ""))
