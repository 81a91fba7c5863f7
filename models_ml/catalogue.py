"""The models' names, and a configuration. The web server may import this."""

from typing import Literal

from msgspec import Struct, field

from annotation.names import EVERYONE

RATING, LEXICON, TARGETS, POLARITY = "nb", "lexicon", "crf", "logistic"
CATEGORY, TERMS, UNTARGETED = "category", "terms", "untargeted"
TRAINED = (RATING, TARGETS, POLARITY, CATEGORY, TERMS, UNTARGETED)
CLASSIFIERS = (RATING, POLARITY, CATEGORY)

# A source of labels is this, the writer or a reader. It is a reserved name, as the writer's is.
CONSENSUS = EVERYONE

# A sentence encoder knows polarity best, and a masked language model knows targets best.
DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2 + FacebookAI/xlm-roberta-base"


class Configuration(Struct, frozen=True, omit_defaults=True):
    """All that decides what a model learns from given labels."""

    recipe: Literal["default", "published"] = "default"
    encoder: str = ""
    encoder_fingerprint: str = ""
    taggers: dict[str, str] = field(default_factory=dict)  # A spaCy pipeline for each language.
    lexicons: dict[str, int] = field(default_factory=dict)  # An upload's id for each language.

    @property
    def is_light(self) -> bool:
        """Whether predicting needs neither torch nor spaCy."""
        return not (self.encoder or self.taggers)


def models_of(rates: bool, marks_opinions: bool) -> tuple[str, ...]:
    """Those that a project with these tasks has."""
    return tuple(name for name in TRAINED if (rates if name == RATING else marks_opinions))
