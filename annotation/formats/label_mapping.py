"""Turns a file's labels into categories and polarities, by the person's choices or by their look."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from annotation.formats.choices import Meaning, ReadOptions
from annotation.formats.layout import LabelLayout, Layout, PolarityLayout
from annotation.names import name_key
from annotation.records import Opinion

TRANSLATED_POLARITIES = {
    **dict.fromkeys(["positif", "positief"], "positive"),
    **dict.fromkeys(["négatif", "negatif", "négative", "negatief"], "negative"),
    **dict.fromkeys(["neutre", "neutraal"], "neutral"),
}
USUAL_POLARITIES = {
    **{name: name for name in ("positive", "negative", "neutral", "conflict", "mixed")},
    **{"pos": "positive", "neg": "negative", "neu": "neutral"},
    **TRANSLATED_POLARITIES,
}
_TERM = re.compile(r"(?:(?:polarity|opinion|sentiment)[ _-]?)?terms?|(?:opinion|sentiment)[ _-]?(?:expression|word)s?")
_BARE_TARGET = re.compile(r"(?:opinion[ _-]?)?target|aspect(?:[ _-]?term)?")
_DEGREE = re.compile("very|strong(?:ly)?|weak(?:ly)?|slightly|somewhat|mostly|très|plutôt|zeer|heel")
_JOINT = re.compile(r"\s*[-_#:/|]\s*|\s+")


class LabelMapping:
    def __init__(self, options: ReadOptions, layout: Layout, project_polarities: Iterable[str] = ()) -> None:
        self._layout = layout
        self._meanings = {name_key(label): meaning for label, meaning in options.labels.items()}
        self._renamed = {name_key(old): new for old, new in options.polarities.items()}
        self._polarities = USUAL_POLARITIES | {name_key(name): name for name in project_polarities}

    def meaning(self, label: str, *, may_be_packed: bool = True) -> Meaning:
        """Span tools have one label for both category and polarity, as in FOOD-POSITIVE."""
        seen = self._layout.labels.get(label)
        if seen is None:
            usual = self._unpacked(label) if may_be_packed else Meaning(label)
            seen = self._layout.labels[label] = LabelLayout(self._meanings.get(name_key(label), usual))
        seen.count += 1
        return seen.meaning

    def polarity(self, name: str) -> str | None:
        seen = self._layout.polarities.get(name)
        if seen is None:
            seen = self._layout.polarities[name] = PolarityLayout(self._renamed.get(name_key(name), name) or None)
        seen.count += 1
        return seen.name

    def is_polarity(self, name: str) -> bool:
        return name_key(name) in self._polarities or name_key(name) in self._renamed

    def relabel(self, opinions: list[Opinion]) -> list[Opinion]:
        """For formats that give category and polarity apart."""
        kept = []
        for opinion in opinions:
            category, polarity = opinion.category, opinion.polarity and self.polarity(opinion.polarity)
            if category is not None:
                meaning = self.meaning(category, may_be_packed=False)
                if meaning.use != "target":
                    continue
                category, polarity = meaning.category, polarity or meaning.polarity
            if category != opinion.category or polarity != opinion.polarity:
                opinion = replace(opinion, category=category, polarity=polarity)
            kept.append(opinion)
        return kept

    def _unpacked(self, label: str) -> Meaning:
        joints = list(_JOINT.finditer(label))
        splits = [
            ("", label),
            *((label[: joint.start()], label[joint.end() :]) for joint in joints),
            *((label[joint.end() :], label[: joint.start()]) for joint in joints[:1] if joint[0].strip()),
        ]
        name, polarity = next(
            ((name, self._polarities[key]) for name, rest in splits if (key := name_key(rest)) in self._polarities),
            (label, None),
        )
        if polarity and _DEGREE.fullmatch(name_key(name)):
            return Meaning(None, f"{name_key(name)} {polarity}")
        if _TERM.fullmatch(name_key(name)):
            return Meaning(None, polarity, "term")
        return Meaning(None if _BARE_TARGET.fullmatch(name_key(name)) else name or None, polarity)
