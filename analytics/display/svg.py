"""Two kinds of chart: bars and a matrix. Text takes the page's colour, so they read in light and dark."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement, tostring

Query = dict[str, str | list[str]]
# Gives the address of the reviews behind a mark. A chart that is taken away has none.
Linker = Callable[[Query], str] | None

_BLUE, _RED = "#3f83cc", "#d9534a"
_CHARACTER_WIDTH = 7.2
_LONGEST_LABEL = 26


@dataclass(frozen=True)
class Mark:
    text: str
    size: float  # From 0 to 1. A matrix also takes negative sizes.
    meaning: str
    link: Query | None = None
    interval: tuple[float, float] | None = None


def bars(title: str, rows: Sequence[tuple[str, Mark]], linker: Linker) -> str:
    left, length, step = _label_width([label for label, _ in rows]), 260, 26
    right = int(max(len(mark.text) for _, mark in rows) * _CHARACTER_WIDTH) + 12
    svg = _canvas(title, left + length + right, step * len(rows))
    for index, (label, mark) in enumerate(rows):
        group, top = _linked(svg, mark, linker), step * index
        _text(group, label, left - 8, top + 17, "end")
        _add(group, "rect", x=left, y=top + 3, width=length, height=20, rx=3, fill="#888", fill_opacity=0.1)
        _add(
            group,
            "rect",
            x=left,
            y=top + 3,
            width=length * max(mark.size, 0),
            height=20,
            rx=3,
            fill=_BLUE,
            fill_opacity=0.7,
        )
        if mark.interval:
            low, high = (left + length * max(end, 0) for end in mark.interval)
            _add(group, "path", d=f"M{low:.1f} {top + 8}v10m0-5H{high:.1f}m0-5v10", stroke="currentColor", fill="none")
        _text(group, mark.text, left + length + 8, top + 17, "start")
    return _markup(svg)


def matrix(
    title: str, rows: Sequence[str], columns: Sequence[str], cell: Callable[[int, int], Mark | None], linker: Linker
) -> str:
    marks = {(i, j): mark for i in range(len(rows)) for j in range(len(columns)) if (mark := cell(i, j))}
    width = max(int(max((len(mark.text) for mark in marks.values()), default=0) * _CHARACTER_WIDTH) + 12, 40)
    is_slanted = max(map(len, columns)) * _CHARACTER_WIDTH > width
    left, height = _label_width(rows), 28
    top = int(_label_width(columns) * 0.75) + 8 if is_slanted else 22
    svg = _canvas(title, left + width * len(columns) + (top - 20 if is_slanted else 0), top + height * len(rows))
    for j, label in enumerate(columns):
        x, y = left + width * j + width // 2, top - 8
        text = _text(svg, label, x, y, "start" if is_slanted else "middle")
        if is_slanted:
            text.set("transform", f"rotate(-45 {x} {y})")
    for i, label in enumerate(rows):
        _text(svg, label, left - 8, top + height * i + 18, "end")
    for (i, j), mark in marks.items():
        group, x, y = _linked(svg, mark, linker), left + width * j, top + height * i
        shade: dict[str, str | float] = {
            "fill": _RED if mark.size < 0 else _BLUE,
            "fill_opacity": 0.04 + 0.66 * min(abs(mark.size), 1),
        }
        _add(group, "rect", x=x + 1, y=y + 1, width=width - 2, height=height - 2, rx=3, **shade)
        _text(group, mark.text, x + width // 2, y + 18, "middle")
    return _markup(svg)


def width_of(markup: str) -> int:
    return int(markup.partition(' width="')[2].partition('"')[0])


def _canvas(title: str, width: int, height: int) -> Element:
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", width=str(width), height=str(height), role="group")
    svg.attrib |= {
        "viewBox": f"0 0 {width} {height}",
        "aria-label": title,
        "font-size": "12",
        "font-family": "system-ui, sans-serif",
    }
    return svg


def _add(parent: Element, tag: str, **values: str | float) -> Element:
    attributes = {name.replace("_", "-"): v if isinstance(v, str) else f"{v:.5g}" for name, v in values.items()}
    return SubElement(parent, tag, attributes)


def _linked(svg: Element, mark: Mark, linker: Linker) -> Element:
    group = _add(svg, "a", href=linker(mark.link), aria_label=mark.meaning) if linker and mark.link else _add(svg, "g")
    _add(group, "title").text = mark.meaning
    return group


def _text(parent: Element, words: str, x: int, y: int, anchor: str) -> Element:
    text = _add(parent, "text", x=x, y=y, text_anchor=anchor, fill="currentColor")
    text.text = words if len(words) <= _LONGEST_LABEL else words[: _LONGEST_LABEL - 1] + "…"
    return text


def _label_width(labels: Sequence[str]) -> int:
    # Capitals, as in FOOD#QUALITY, are wider.
    widths = (min(len(label), _LONGEST_LABEL) * _CHARACTER_WIDTH * (1.15 if label.isupper() else 1) for label in labels)
    return int(max(widths)) + 14


def _markup(svg: Element) -> str:
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", "\ufffd", tostring(svg, encoding="unicode"))
