from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password
from django.utils.translation import gettext_lazy as _

from annotation.models import Membership
from annotation.names import MAX_NAME_LENGTH
from annotation.services.members import LARGEST_QUOTA


class ChoosePasswordForm(forms.Form):
    password = forms.CharField(
        label=_("Password"),
        help_text=_("At least 8 characters, and not a common password."),
        strip=False,
        validators=[validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    again = forms.CharField(
        label=_("Repeat the password"), strip=False, widget=forms.PasswordInput({"autocomplete": "new-password"})
    )

    def clean(self) -> dict[str, Any]:
        if "password" in self.cleaned_data and self.cleaned_data["password"] != self.cleaned_data.get("again"):
            self.add_error("again", _("The two passwords differ."))
        return self.cleaned_data


class FirstAdminForm(ChoosePasswordForm):
    username = forms.CharField(
        label=_("Username"), max_length=MAX_NAME_LENGTH, widget=forms.TextInput({"autocomplete": "username"})
    )
    field_order = ["username"]


class QuotaForm(forms.Form):
    quota = forms.IntegerField(required=False, min_value=0, max_value=LARGEST_QUOTA)


class MemberForm(forms.Form):
    username = forms.CharField(label=_("Username"), max_length=MAX_NAME_LENGTH)
    role = forms.ChoiceField(label=_("Role"), choices=Membership.Role.choices)


class TokenForm(forms.Form):
    name = forms.CharField(label=_("What it is for"), max_length=MAX_NAME_LENGTH)
