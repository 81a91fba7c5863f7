from django import forms

from annotation.formats.writers import EXPORT_FORMATS
from annotation.names import EVERYONE


class ExportForm(forms.Form):
    format = forms.ChoiceField(choices=[(name, name) for name in EXPORT_FORMATS])
    labels = forms.CharField(required=False, empty_value=EVERYONE)
    snapshot = forms.CharField(required=False)
    everything = forms.BooleanField(required=False)
