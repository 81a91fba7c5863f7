from typing import Any

from django import forms
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from annotation.models import Project
from annotation.models.projects import MAX_READERS
from annotation.presets import BLANK, PRESETS

_LANGUAGE_HELP = _("A code such as en, fr or nl. It guides sentence splitting and lemmas.")


class NewProjectForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=200)
    preset = forms.ChoiceField(
        label=_("Start from"),
        choices=lambda: [
            (preset.name, format_html("<span>{}<small>{}</small></span>", _(preset.label), _(preset.summary)))
            for preset in PRESETS.values()
        ],
        initial=BLANK.name,
        widget=forms.RadioSelect,
    )
    language = forms.CharField(label=_("Language of the reviews"), initial="en", help_text=_LANGUAGE_HELP)
    readers_per_review = forms.IntegerField(
        label=_("Readers per review"), initial=3, min_value=1, max_value=MAX_READERS
    )


class StudyForm(forms.ModelForm):
    polarities = forms.CharField(
        label=_("Polarities"), help_text=_("One on each line."), widget=forms.Textarea({"rows": 4})
    )
    shown_meta = forms.MultipleChoiceField(
        label=_("Metadata that annotators see"),
        help_text=_("None by default. Metadata can give away the writer's rating."),
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )

    class Meta:
        model = Project
        fields = [
            *("name", "description", "language", "shown_meta", "wanted_margin"),
            *("rates", "scale_low", "scale_high", "strong_negative_to", "negative_to", "weak_positive_to"),
            *(
                "marks_opinions",
                "marks_terms",
                "polarities",
                "requires_target",
                "requires_category",
                "requires_polarity",
            ),
        ]
        labels = {
            "name": _("Name"),
            "description": _("Description"),
            "language": _("Language of the reviews"),
            "wanted_margin": _("Wanted precision"),
            "rates": _("Annotators rate each review"),
            "scale_low": _("Lowest rating"),
            "scale_high": _("Highest rating"),
            "strong_negative_to": _("Strong negative up to"),
            "negative_to": _("Weak negative up to"),
            "weak_positive_to": _("Weak positive up to"),
            "marks_opinions": _("Annotators mark opinions"),
            "marks_terms": _("The annotation page asks for polarity terms"),
            "requires_target": _("Every opinion needs a target"),
            "requires_category": _("Every opinion needs a category"),
            "requires_polarity": _("Every opinion needs a polarity"),
        }
        help_texts = {
            "language": _LANGUAGE_HELP,
            "wanted_margin": _(
                "The dashboard says how many reviews would bring its intervals within this much either side."
            ),
        }
        widgets = {"description": forms.Textarea({"rows": 2})}

    def __init__(self, data: Any, *, instance: Project, meta_keys: list[str], scale_is_fixed: bool) -> None:
        super().__init__(data, instance=instance, initial={"polarities": "\n".join(instance.polarities)})
        self.fields["shown_meta"].choices = [(key, key) for key in meta_keys]  # type: ignore[attr-defined]
        self.fields["scale_low"].disabled = self.fields["scale_high"].disabled = scale_is_fixed

    def clean_polarities(self) -> list[str]:
        return [line for line in self.cleaned_data["polarities"].splitlines() if line.strip()]


class AssignmentForm(forms.ModelForm):
    class Meta:
        model = Project
        fields = [
            *("assignment", "readers_per_review", "shared_percent", "quota", "lease_minutes"),
            *("practice_reviews", "check_percent", "repeat_percent"),
        ]
        labels = {
            "assignment": _("Who reads what"),
            "readers_per_review": _("Readers per review"),
            "shared_percent": _("Share, in percent"),
            "quota": _("Quota for each person"),
            "lease_minutes": _("Lease, in minutes"),
            "practice_reviews": _("Practice reviews"),
            "check_percent": _("Hidden gold checks, in percent"),
            "repeat_percent": _("Hidden repeats, in percent"),
        }
        help_texts = {
            "shared_percent": _("For the second choice only."),
            "quota": _("Empty for no limit. A quota on the People page overrides it."),
            "lease_minutes": _("An open review with no saved work for this long is offered to others."),
            "practice_reviews": _("Gold reviews that everyone reads first, seeing the gold answer after each."),
            "check_percent": _("Other gold reviews, mixed unmarked into each person's queue."),
            "repeat_percent": _("Reviews that the person read at least 10 readings before."),
        }
        widgets = {"assignment": forms.RadioSelect}


class GuidelinesForm(forms.Form):
    text = forms.CharField(
        label=_("Guidelines"),
        help_text=_("Markdown. Saving a change makes a new version, and each reading records the version it followed."),
        required=False,
        max_length=200_000,
        widget=forms.Textarea({"rows": 20}),
    )


class CategoryForm(forms.Form):
    id = forms.IntegerField(required=False, widget=forms.HiddenInput)
    name = forms.CharField(widget=forms.TextInput({"aria-label": _("Name")}))
    description = forms.CharField(
        required=False, max_length=500, widget=forms.TextInput({"aria-label": _("Description")})
    )
    key = forms.CharField(required=False, max_length=1, widget=forms.TextInput({"aria-label": _("Key")}))
    retired = forms.BooleanField(required=False, widget=forms.CheckboxInput({"aria-label": _("Retired")}))


CategoryFormSet = forms.formset_factory(CategoryForm, extra=5, max_num=2000)
