"""The models, and sources of labels, in words."""

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotation.names import WRITER
from models_ml import catalogue
from models_ml.catalogue import CONSENSUS, DEFAULT_ENCODER, Configuration

TITLES = {
    catalogue.RATING: _("Rating"),
    catalogue.TARGETS: _("Targets"),
    catalogue.POLARITY: _("Polarity"),
    catalogue.CATEGORY: _("Category"),
    catalogue.TERMS: _("Polarity terms"),
    catalogue.UNTARGETED: _("Opinions without a target"),
}
MEASURES = {
    catalogue.RATING: _("Naive Bayes family: accuracy on two classes"),
    catalogue.TARGETS: _("CRF: F1 on exact spans"),
    catalogue.POLARITY: _("Logistic: accuracy, given the opinion"),
    catalogue.CATEGORY: _("Logistic: accuracy, given the target"),
    catalogue.TERMS: _("CRF: F1 on exact spans"),
    catalogue.UNTARGETED: _("Logistic: F1 on sentence and category"),
}


def source(name: str) -> str:
    return {CONSENSUS: gettext("Readers' consensus"), WRITER: gettext("Writer")}.get(name, name)


def configuration(settings: Configuration) -> str:
    parts = [
        gettext("Published") if settings.recipe == "published" else gettext("Default"),
        gettext("default encoder") if settings.encoder == DEFAULT_ENCODER else settings.encoder,
    ]
    parts += [*settings.taggers.values(), gettext("own lexicon") if settings.lexicons else ""]
    return ", ".join(filter(None, parts))
