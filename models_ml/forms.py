from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.models import Project
from models_ml.models import TrainingSettings
from models_ml.services.answering import MOST_CHARACTERS


class TrainingForm(forms.ModelForm):
    class Meta:
        model = TrainingSettings
        fields = ["recipe", "labels", "retrain_after", "encoder"]
        labels = {
            "recipe": _("Configuration"),
            "labels": _("The rating model learns from"),
            "retrain_after": _("Retrain after so many new readings"),
            "encoder": _("Encoder"),
        }
        help_texts = {
            "recipe": _(
                "A configuration that scores worse than the one in use, on the same folds, does not replace it."
            ),
            "retrain_after": _("Empty for 20, or a twentieth of the study if that is more. 0 for only when you ask."),
            "encoder": _(
                "Only an admin can set it: default, a Hugging Face name or a folder on the workers' machine. Empty for "
                "none. It needs the encoder extra, and the default one downloads 2.2 GB."
            ),
        }
        widgets = {"recipe": forms.RadioSelect, "labels": forms.RadioSelect}

    def __init__(self, data: Any, *, instance: TrainingSettings, is_admin: bool) -> None:
        super().__init__(data, instance=instance)
        self.fields["encoder"].disabled = not is_admin


class LexiconForm(forms.Form):
    file = forms.FileField(label=_("File"))
    language = forms.CharField(label=_("Language"), max_length=35)
    encoding = forms.CharField(label=_("Encoding, if it is not UTF-8"), max_length=30, required=False)


class SuggestionsForm(forms.ModelForm):
    class Meta:
        model = Project
        fields = ["suggests", "unaided_percent", "uncertain_first"]
        labels = {
            "suggests": _("Show annotators the models' suggestions"),
            "unaided_percent": _("Reviews that stay unaided, in percent"),
            "uncertain_first": _("Hand out first the reviews that the models are least sure of"),
        }
        help_texts = {
            "suggests": _(
                "Those readings are marked assisted, and are left out of headline agreement and models' scores."
            ),
            "unaided_percent": _("From 10 to 90, drawn at random. They show what people do without help."),
            "uncertain_first": _(
                "Until every review is read, those read are then no random sample: agreement and scores will be lower "
                "than on the whole corpus."
            ),
        }


class TryForm(forms.Form):
    text = forms.CharField(
        label=_("A review"), max_length=MOST_CHARACTERS, widget=forms.Textarea({"rows": 3, "dir": "auto"})
    )
