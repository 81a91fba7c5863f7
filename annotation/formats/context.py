"""What every reader is given besides its file."""

from dataclasses import dataclass

from annotation.formats.choices import DEFAULT_ANNOTATOR, ReadOptions
from annotation.formats.findings import Findings
from annotation.formats.label_mapping import LabelMapping
from annotation.formats.layout import Layout


@dataclass(frozen=True)
class Context:
    options: ReadOptions
    findings: Findings
    layout: Layout
    labels: LabelMapping
    # Whether the file is known to be one person's, so that a column named rating is theirs and not the writer's.
    is_annotators: bool = False

    @property
    def annotator(self) -> str:
        """Whose a reading is that names nobody."""
        return self.options.annotator or DEFAULT_ANNOTATOR
