from django.forms import BaseForm

from annotation.errors import InvalidInputError


def require_valid(form: BaseForm) -> None:
    """For a form that the API or a command shares with a page."""
    for name, messages in form.errors.items():
        raise InvalidInputError(str(messages[0]), name if name in form.fields else "")
