import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, TypeVar, get_args

import msgspec
from django import forms
from django.core.exceptions import BadRequest
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotation.errors import InvalidInputError
from annotation.formats.choices import DEFAULT_ANNOTATOR, Meaning, Role
from annotation.formats.readers import FORMAT_OF_EXTENSION
from annotation.formats.sampling import BY_RATING
from annotation.formats.sources import LEGACY_ENCODINGS
from annotation.languages import clean_language
from annotation.scales import Scale, parse_range, parse_scale
from annotation.services.import_options import ImportOptions, ImportSummary

T = TypeVar("T")

ROWS_SHOWN = 300
FORMATS = {
    "csv": _("CSV or TSV"),
    "xlsx": _("Excel"),
    "ods": _("OpenDocument"),
    "json": _("JSON"),
    "jsonl": _("JSON Lines"),
    "xml": _("XML"),
    "lines": _("Text: a review on each line"),
    "paragraphs": _("Text: a review in each paragraph"),
    "text": _("Text: a review in each file"),
    "label-studio": _("Label Studio"),
    "doccano": _("doccano"),
    "brat": _("brat"),
}
ROLES = {
    "text": _("Text"),
    "title": _("Title"),
    "pros": _("Pros"),
    "cons": _("Cons"),
    "id": _("Id"),
    "writer_rating": _("Writer's rating"),
    "writer_scale": _("Writer's scale"),
    "language": _("Language"),
    "annotator": _("Annotator's name"),
    "rating": _("Annotator's rating"),
    "reader": _("Ratings by the person it names"),
    "meta": _("Metadata"),
    "ignore": _("Leave out"),
}
USES = {"target": _("Target"), "term": _("Polarity term"), "ignore": _("Leave out")}
ENCODINGS = {"utf-8": "Unicode", "utf-16": "Unicode", "cp1252": "Western European", **LEGACY_ENCODINGS}
_SHARED_ROLES = ("reader", "meta", "ignore")
# With another of these the files have other columns and labels, and choices about the old ones mean nothing.
_RESHAPING = ("format", "encoding", "sheet", "header_row")


class _ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class _ManyFilesField(forms.FileField):
    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        clean_one = super().clean
        return [clean_one(file) for file in data or [None]]


class UploadForm(forms.Form):
    uploads = _ManyFilesField(
        label=_("Files"),
        allow_empty_file=True,
        widget=_ManyFilesInput({"accept": ",".join([*FORMAT_OF_EXTENSION, ".conf"])}),
    )


@dataclass
class Shown:
    """What the page showed. It is sent back, because the preview may have changed since."""

    options: ImportOptions
    columns: dict[str, str] = field(default_factory=dict)
    labels: dict[str, Meaning] = field(default_factory=dict)
    polarities: dict[str, str] = field(default_factory=dict)
    annotators: dict[str, str] = field(default_factory=dict)


class ChoicesForm(forms.Form):
    """The options of an import. Only what the person changes becomes a choice; the rest stays automatic."""

    format = forms.CharField(label=_("Format"), required=False, widget=forms.Select)
    encoding = forms.CharField(label=_("Encoding"), required=False, widget=forms.Select, max_length=30)
    sheet = forms.CharField(label=_("Sheet"), required=False, widget=forms.Select, strip=False)
    header_row = forms.IntegerField(
        label=_("Header row"), help_text=_("0 if there is none."), required=False, min_value=0, max_value=1000
    )
    language = forms.CharField(label=_("Language"), help_text=_("Of reviews that state none."), required=False)
    writer_scale = forms.CharField(label=_("Writers' scale"), help_text=_("Such as 1-5."), required=False)
    scale = forms.CharField(label=_("Readers' scale"), help_text=_("It becomes the project's."), required=False)
    annotator = forms.CharField(
        label=_("Annotator"), help_text=_("For readings that name nobody."), required=False, max_length=150
    )
    annotator_per_file = forms.NullBooleanField(
        label=_("Each file is one annotator's"),
        required=False,
        widget=forms.Select(choices=[("", _("Automatic")), ("True", _("Yes")), ("False", _("No"))]),
    )
    unmarked_is_read = forms.BooleanField(
        label=_("An item without marks was read, and has no opinions"),
        help_text=_("The file cannot tell such an item from one that nobody saw."),
        required=False,
    )
    skip_faulty = forms.BooleanField(label=_("Skip the faulty rows"), required=False)
    merge_duplicates = forms.BooleanField(label=_("Merge reviews that have the same text and rating"), required=False)
    sample = forms.IntegerField(label=_("Number of reviews"), required=False, min_value=1, max_value=10**9)
    stratify_by = forms.CharField(label=_("Stratify by"), required=False, widget=forms.Select, strip=False)
    seed = forms.IntegerField(label=_("Seed"), required=False, min_value=-(10**9), max_value=10**9)
    equal_strata = forms.BooleanField(label=_("As many from each stratum, not its share"), required=False)

    def __init__(self, data: Mapping[str, Any] | None, options: ImportOptions, summary: ImportSummary) -> None:
        self.shown = shown = _as_shown(options, summary) if data is None else _sent_back(data)
        initial = {name: getattr(options, name) for name in self.base_fields}
        initial |= {name: "{:g}-{:g}".format(*initial[name]) for name in ("scale", "writer_scale") if initial[name]}
        super().__init__(data, initial=initial)
        self._summary = summary
        self._describe_automatic_choices(options, summary)
        for index, (name, role) in enumerate(shown.columns.items()):
            choices = ROLES if role in ROLES else {role: role.replace("_", " ").capitalize()} | ROLES
            self._add(f"column-{index}", forms.ChoiceField(choices=choices, initial=role), _("Role of %s") % name)
        for index, (label, meaning) in enumerate(shown.labels.items()):
            self._add(f"use-{index}", forms.ChoiceField(choices=USES, initial=meaning.use), _("Use of %s") % label)
            self._add(f"category-{index}", _name_field(meaning.category), _("Category of %s") % label)
            self._add(f"tone-{index}", _name_field(meaning.polarity), _("Polarity of %s") % label)
        for kind, names in (("polarity", shown.polarities), ("person", shown.annotators)):
            for index, (old, new) in enumerate(names.items()):
                self._add(f"{kind}-{index}", _name_field(new), _("Name for %s") % old)

    @property
    def shown_json(self) -> str:
        return json.dumps(msgspec.to_builtins(self.shown))  # ASCII, so that no browser changes a name.

    def column_rows(self) -> Iterator[tuple[Any, ...]]:
        found = self._summary.layout.columns
        for index, name in enumerate(self.shown.columns):
            yield name, found[name].examples if name in found else [], self[f"column-{index}"]

    def label_rows(self) -> Iterator[tuple[Any, ...]]:
        found = self._summary.layout.labels
        for index, label in enumerate(self.shown.labels):
            count = found[label].count if label in found else 0
            yield label, count, *(self[f"{kind}-{index}"] for kind in ("use", "category", "tone"))

    def polarity_rows(self) -> Iterator[tuple[Any, ...]]:
        found = self._summary.layout.polarities
        for index, name in enumerate(self.shown.polarities):
            yield name, found[name].count if name in found else 0, self[f"polarity-{index}"]

    def annotator_rows(self) -> Iterator[tuple[Any, ...]]:
        for index, name in enumerate(self.shown.annotators):
            yield name, self._summary.layout.annotators.get(name, 0), self[f"person-{index}"]

    def clean_scale(self) -> Scale | None:
        return _parsed(self.cleaned_data["scale"], parse_scale)

    def clean_writer_scale(self) -> tuple[float, float] | None:
        return _parsed(self.cleaned_data["writer_scale"], parse_range)

    def clean_language(self) -> str | None:
        return _parsed(self.cleaned_data["language"], clean_language)

    def options(self) -> ImportOptions:
        """Call it once the form is valid."""
        given, shown, before = self.cleaned_data, self.shown, self.shown.options
        plain: dict[str, Any] = {name: None if given[name] == "" else given[name] for name in self.base_fields}
        plain["seed"] = plain["seed"] or 0
        options = replace(before, **plain)
        if any(getattr(options, name) != getattr(before, name) for name in _RESHAPING):
            return replace(options, columns={}, labels={}, polarities={}, annotators={})

        roles = _changed(shown.columns, lambda index: given[f"column-{index}"])
        roles = {name: role for name, role in roles.items() if role in get_args(Role)}
        # A role that only one column can have moves to the one just chosen.
        kept = {n: role for n, role in before.columns.items() if role in _SHARED_ROLES or role not in roles.values()}
        labels = _changed(
            shown.labels,
            lambda i: Meaning(given[f"category-{i}"] or None, given[f"tone-{i}"] or None, given[f"use-{i}"]),
        )
        polarities = _changed(shown.polarities, lambda index: given[f"polarity-{index}"])
        annotators = before.annotators | _changed(shown.annotators, lambda index: given[f"person-{index}"])
        if roles or (options.annotator, options.annotator_per_file) != (before.annotator, before.annotator_per_file):
            annotators = {}  # The files may now name other people.
        return replace(
            options,
            columns=kept | roles,
            labels=before.labels | labels,
            polarities=before.polarities | polarities,
            annotators=annotators,
        )

    def _add(self, name: str, added: forms.Field, label: str) -> None:
        added.widget.attrs["aria-label"] = label
        self.fields[name] = added

    def _describe_automatic_choices(self, options: ImportOptions, summary: ImportSummary) -> None:
        layout = summary.layout
        strata = {BY_RATING: gettext("Writer's rating"), "language": gettext("Language")}
        choices: dict[str, dict[str, Any]] = {
            "format": {name: label for name, label in FORMATS.items() if name not in ("xlsx", "ods", "jsonl")},
            "encoding": {name: f"{name} ({script})" for name, script in ENCODINGS.items()},
            "sheet": {name: name for name in layout.sheets},
            "stratify_by": strata | {key: key for key in summary.meta_keys},
        }
        for name, named in choices.items():
            chosen = getattr(options, name)
            first = {"": gettext("Nothing") if name == "stratify_by" else gettext("Automatic")}
            self.fields[name].widget.choices = list(
                (first | named | ({} if not chosen or chosen in named else {chosen: chosen})).items()
            )
        placeholders = {
            "header_row": gettext("Automatic"),
            "language": summary.language,
            "writer_scale": ", ".join(summary.writer_scales[:3]),
            "scale": summary.scale,
            "annotator": DEFAULT_ANNOTATOR,
            "sample": gettext("All"),
        }
        for name, placeholder in placeholders.items():
            self.fields[name].widget.attrs["placeholder"] = placeholder


def _as_shown(options: ImportOptions, summary: ImportSummary) -> Shown:
    layout = summary.layout

    def first(rows: dict[str, T]) -> Iterator[tuple[str, T]]:
        return islice(rows.items(), ROWS_SHOWN)

    return Shown(
        options,
        {name: column.role for name, column in first(layout.columns)},
        {label: seen.meaning for label, seen in first(layout.labels)},
        {name: seen.name or "" for name, seen in first(layout.polarities)},
        {name: options.annotators.get(name, name) for name, _count in first(layout.annotators)},
    )


def _sent_back(data: Mapping[str, Any]) -> Shown:
    try:
        return msgspec.json.decode(data.get("shown", ""), type=Shown)
    except msgspec.DecodeError:
        raise BadRequest("shown") from None


def _changed(shown: dict[str, Any], sent: Callable[[int], Any]) -> dict[str, Any]:
    return {name: sent(index) for index, (name, was) in enumerate(shown.items()) if sent(index) != was}


def _name_field(initial: str | None) -> forms.CharField:
    return forms.CharField(required=False, initial=initial, strip=False)


def _parsed(text: str, parse: Callable[[str], T]) -> T | None:
    try:
        return parse(text) if text else None
    except InvalidInputError as error:
        raise forms.ValidationError(error.message) from None
