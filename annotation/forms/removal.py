from typing import TYPE_CHECKING

from django import forms
from django.utils.translation import gettext_lazy as _

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


def _typed(label: "StrOrPromise") -> forms.CharField:
    return forms.CharField(label=label, widget=forms.TextInput({"autocomplete": "off"}))


class DeleteProjectForm(forms.Form):
    name = _typed(_("Type the project's name to confirm"))


class EraseReviewForm(forms.Form):
    id = _typed(_("Type the review's id to confirm"))


class AnonymiseForm(forms.Form):
    replace_mentions = forms.TypedChoiceField(
        label=_("Where the name is written"),
        choices=[("yes", _("Replace it: these are about the person")), ("no", _("Leave it: it means something else"))],
        coerce=lambda choice: choice == "yes",
        empty_value=None,
        required=False,
        widget=forms.RadioSelect,
    )
    username = _typed(_("Type their username to confirm"))
