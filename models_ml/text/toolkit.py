"""The lexicons, taggers and encoder that one configuration reads reviews with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from models_ml.progress import SILENT, Progress
from models_ml.text import lexicons, tagger
from models_ml.text.documents import Document, Passage
from models_ml.text.lexicons import Lexicon
from models_ml.text.tone import Tone, tone_of
from models_ml.text.vectors import Vectors


@dataclass
class Toolkit:
    uploaded: Mapping[str, Lexicon] = field(default_factory=dict)  # By language, in place of the built-in one.
    taggers: Mapping[str, str] = field(default_factory=dict)
    vectors: Vectors | None = None
    _tones: dict[Document, Tone] = field(default_factory=dict, init=False)
    _tags: dict[Passage, list[str]] = field(default_factory=dict, init=False)

    def lexicon(self, language: str) -> Lexicon:
        return self.uploaded.get(language) or lexicons.built_in(language)

    def tone(self, document: Document) -> Tone:
        if document not in self._tones:
            self._tones[document] = tone_of(document, self.lexicon(document.language))
        return self._tones[document]

    def tags(self, sentences: Sequence[Passage], progress: Progress = SILENT) -> list[list[str] | None]:
        """None for a sentence in a language without a tagger."""
        for language, name in self.taggers.items():
            new = [each for each in sentences if each.document.language == language and each not in self._tags]
            if new:
                tagged = tagger.tag(name, [sentence.words for sentence in new])
                for (sentence, _), tags in zip(progress.each(new), tagged, strict=True):
                    self._tags[sentence] = tags
        return [self._tags.get(sentence) for sentence in sentences]
