from collections.abc import Callable
from typing import Any, TypeVar

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.errors import InvalidInputError
from annotation.formats.readers import FORMAT_OF_EXTENSION
from annotation.scales import Scale, parse_range, parse_scale

T = TypeVar("T")


class _ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class _ManyFilesField(forms.FileField):
    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        clean_one = super().clean
        return [clean_one(file) for file in data or [None]]


class UploadForm(forms.Form):
    uploads = _ManyFilesField(
        label=_("Files"), allow_empty_file=True, widget=_ManyFilesInput({"accept": ",".join(FORMAT_OF_EXTENSION)})
    )
    scale = forms.CharField(
        label=_("Readers' scale"), help_text=_("Of ratings in the file, if it is asked for."), required=False
    )
    writer_scale = forms.CharField(
        label=_("Writers' scale"), help_text=_("Such as 1-5, if it is not the project's."), required=False
    )
    annotator = forms.CharField(
        label=_("Annotator"), help_text=_("For readings in the file that name nobody."), required=False
    )
    encoding = forms.CharField(
        label=_("Encoding"), help_text=_("If it is not UTF-8, UTF-16 or Windows-1252."), required=False, max_length=30
    )

    def clean_scale(self) -> Scale | None:
        return _parsed(self.cleaned_data["scale"], parse_scale)

    def clean_writer_scale(self) -> tuple[float, float] | None:
        return _parsed(self.cleaned_data["writer_scale"], parse_range)


def _parsed(text: str, parse: Callable[[str], T]) -> T | None:
    try:
        return parse(text) if text else None
    except InvalidInputError as error:
        raise forms.ValidationError(str(error)) from None
