"""Starting points for a new project."""

from dataclasses import dataclass, field

from django.utils.translation import gettext_noop

HOTEL_GUIDELINES = """\
## Rating

Read the review, then answer one question: **would this reviewer advise you to choose this hotel?**

Rate from 1 (very negative) to 10 (very positive). Go by the text alone, and leave your own preferences aside."""

RATING_GUIDELINES = """\
## Rating

Read the review, then answer one question: **would this reviewer advise you to choose it?**

The lowest rating is very negative, the highest very positive. Go by the text alone, and leave your own preferences \
aside."""

OPINION_GUIDELINES = """\
## Opinions

Mark every opinion, sentence by sentence.

- **Target**: the word or expression that the opinion is about, without its article. An opinion can lack one.
- **Category**: the aspect that the target belongs to.
- **Polarity**: how the writer feels about the target.
- **Polarity terms**: the words that show that feeling."""


@dataclass(frozen=True)
class Preset:
    name: str
    label: str
    summary: str
    guidelines: str
    rates: bool = True
    marks_opinions: bool = True
    categories: dict[str, str] = field(default_factory=dict)


BLANK = Preset(
    "blank",
    gettext_noop("Blank"),
    gettext_noop("Ratings from 1 to 10, and opinions in categories of your own."),
    f"{RATING_GUIDELINES}\n\n{OPINION_GUIDELINES}",
)
HOTELS = Preset(
    "hotels",
    gettext_noop("Hotel reviews"),
    gettext_noop("Ratings from 1 to 10, as in Maks and Vossen (2013)."),
    HOTEL_GUIDELINES,
    marks_opinions=False,
)
BOOKS = Preset(
    "books",
    gettext_noop("Scholarly book reviews"),
    gettext_noop("Opinions in the seven categories of “Sentiment Analysis in Scholarly Book Reviews”."),
    OPINION_GUIDELINES,
    rates=False,
    categories={
        "presentation": "What the book is and what it covers",
        "problematic": "The question that the book raises",
        "scientific context": "The book's place among other research",
        "methodology": "Its sources and methods",
        "arguments": "The author's reasoning and claims",
        "organization": "How the book is laid out",
        "judgment": "The verdict on the book as a whole",
    },
)
PRESETS = {preset.name: preset for preset in (BLANK, HOTELS, BOOKS)}
