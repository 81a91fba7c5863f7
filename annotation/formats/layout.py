"""How the files of an import were understood, for a person to check and correct."""

from dataclasses import dataclass, field

from annotation.formats.choices import Meaning

FILES_LISTED = 20
EXAMPLES = 3
EXAMPLE_CHARACTERS = 120


@dataclass
class FileLayout:
    name: str
    format: str
    encoding: str | None = None


@dataclass
class ColumnLayout:
    role: str
    examples: list[str]


@dataclass
class LabelLayout:
    meaning: Meaning
    count: int = 0


@dataclass
class PolarityLayout:
    name: str | None
    count: int = 0


@dataclass
class Layout:
    """Each mapping is keyed by the name in the file."""

    files: list[FileLayout] = field(default_factory=list)  # The first few.
    file_count: int = 0
    formats: list[str] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)
    columns: dict[str, ColumnLayout] = field(default_factory=dict)
    labels: dict[str, LabelLayout] = field(default_factory=dict)
    polarities: dict[str, PolarityLayout] = field(default_factory=dict)
    annotators: dict[str, int] = field(default_factory=dict)  # With their numbers of readings.

    def add_file(self, file: FileLayout) -> None:
        self.file_count += 1
        if len(self.files) < FILES_LISTED:
            self.files.append(file)
        if file.format not in self.formats:
            self.formats.append(file.format)

    def add_column(self, name: str, role: str, cells: list[str]) -> None:
        examples = dict.fromkeys(cell[:EXAMPLE_CHARACTERS] for cell in cells if cell.strip())
        self.columns.setdefault(name, ColumnLayout(role, list(examples)[:EXAMPLES]))
