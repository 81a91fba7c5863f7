"""A report that an earlier release stored still leads to its reviews."""

import json

from tests.system.test_upgrading import RELEASES, unpack

LISTED = """
import json
from analytics.selected import Selected
from annotation.services.projects import get_project
project = get_project("sample")
ids = dict(project.reviews.values_list("id", "external_id"))
print(json.dumps({key: [ids[number] for number in Selected(project, key)] for key in %r}))
"""


def test_selections_by_imported_id_are_converted(installation):
    unpack(RELEASES[0], installation)
    before = {key: json.loads(ids) for key, ids in installation.query("SELECT key, reviews FROM analytics_selection")}
    installation.export("sample")  # Any command migrates.
    assert "adjudication" in before
    assert json.loads(installation.python(LISTED % list(before))) == before
