"""Writes the XML of SemEval 2015 and 2016, which has room for one reading of a review."""

from typing import IO

from annotation.formats.corpus import Corpus
from annotation.formats.findings import Findings
from annotation.formats.wording import target_text
from annotation.formats.xml_markup import DECLARATION, attributes, by_sentence, escape, opinions_element, write_review
from annotation.formats.xml_opinions import NULL
from annotation.records import Opinion, ReviewRecord


def write(corpus: Corpus, output: IO[bytes], findings: Findings) -> None:
    output.write(f"{DECLARATION}<Reviews{attributes({'annotator': corpus.annotator})}>\n".encode())
    for record, opinions in corpus.marked():
        # A study without any target, like SemEval's laptops, has no target attributes either.
        write_review(output, _review(record, opinions, corpus.has_targets), record.id, findings)
    output.write(b"</Reviews>\n")


def _review(record: ReviewRecord, opinions: list[Opinion], with_targets: bool) -> str:
    groups = by_sentence(opinions)

    def element(index: int | None, origin: int, indent: int) -> str:
        lines = [_opinion(record.text, origin, opinion, with_targets) for opinion in groups.get(index, ())]
        return opinions_element(lines, " " * indent) if lines else ""

    parts = [f'  <Review rid="{escape(record.id)}">\n    <sentences>\n']
    for index, (start, end) in enumerate(record.sentences or ()):
        values = {
            "id": record.sentence_ids[index] if record.sentence_ids else f"{record.id}:{index}",
            "OutOfScope": "TRUE" if index in record.out_of_scope else None,
        }
        parts.append(f"      <sentence{attributes(values)}>\n        <text>{escape(record.text[start:end])}</text>\n")
        parts.append(f"{element(index, start, 8)}      </sentence>\n")
    return f"{''.join(parts)}    </sentences>\n{element(None, 0, 4)}  </Review>\n"


def _opinion(text: str, origin: int, opinion: Opinion, with_targets: bool) -> str:
    labels = {"category": opinion.category, "polarity": opinion.polarity}
    if not with_targets:
        return attributes(labels)
    start, end = (offset - origin for offset in opinion.target) if opinion.target else (0, 0)
    return attributes({"target": target_text(text, opinion) or NULL, **labels, "from": start, "to": end})
