"""The report as one self-contained HTML file, and with all of its tables and charts."""

from collections.abc import Iterator, Mapping
from importlib.metadata import version
from pathlib import Path

import msgspec
from django.contrib.staticfiles import finders
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from analytics import storage
from analytics.display import pages
from analytics.display.blocks import Report, Table, View
from analytics.display.heat import heat_of


def html_report(view: View, lengths: Mapping[str, int] | None = None) -> bytes:
    """With `lengths`, which says how many rows each long table has, the report need hold only those that are shown."""
    report = view.report
    chapters = []
    for page in pages.pages_of(report["study"]):
        blocks = []
        for block in page.blocks:
            rows = block.all_rows(report) if isinstance(block, Table) else []
            table = pages.long_table(block)
            shown = [rows[index] for index in storage.display_order(rows)[: storage.SHORT_TABLE]] if table else rows
            if parts := pages.laid_out(block, view, shown):
                length = lengths[table] if lengths and table else len(rows)
                blocks.append(parts | {"left_off": length - len(shown)})
        if blocks:
            chapters.append((page, blocks))
    style = SafeString(Path(str(finders.find("readerly.css"))).read_text(encoding="utf-8"))
    context = {"report": report, "chapters": chapters, "style": style, "version": version("readerly")}
    return render_to_string("dashboard/document.html", context).encode()


def every_file(report: Report) -> Iterator[tuple[str, bytes]]:
    view = View(report, heat_of(report))
    yield "report.html", html_report(view)
    yield "report.json", msgspec.json.encode(report)
    for name, make in pages.files(view):
        if content := make():
            yield name, content
