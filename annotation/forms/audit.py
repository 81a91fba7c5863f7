from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from annotation.forms.errors import require_valid
from annotation.models import AuditEntry
from annotation.services import audit


class AuditFilterForm(forms.Form):
    action = forms.ChoiceField(label=_("What"), required=False, choices=[("", _("Anything")), *audit.Action.choices])
    person = forms.CharField(label=_("By or about"), required=False)
    project = forms.CharField(label=_("Project"), required=False)

    def narrow(self, entries: QuerySet[AuditEntry]) -> QuerySet[AuditEntry]:
        require_valid(self)
        return audit.matching(entries, **self.cleaned_data)
