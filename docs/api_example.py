"""A study from upload to export, through the API. It needs `requests` and an admin's token.

python api_example.py http://127.0.0.1:8000 TOKEN
"""

import json
import sys
import time
from pathlib import Path

import requests

address, token = sys.argv[1:]
session = requests.Session()
session.headers["Authorization"] = f"Token {token}"


def call(method, path, **options):
    response = session.request(method, f"{address}/api/v1/{path}", **options)
    if not response.ok:
        sys.exit(f"{method} {path}: {response.json()['detail']}")
    return response


def wait_for(path, is_ready):
    while not is_ready(answer := call("GET", path).json()):
        time.sleep(0.2)
    return answer


# A project with one category, and a colleague.
project = f"projects/{call('POST', 'projects/', json={'name': 'API example'}).json()['slug']}/"
call("POST", project + "categories/", json={"name": "room"})
member = call("POST", project + "members/", json={"username": "colleague", "existing": True}).json()
print("Invitation:", member.get("invitation", "not needed"))

# Reviews, with the ratings that the colleague gave elsewhere.
table = """id,text,annotator,rating
1,The bed was hard.,colleague,3
2,The bed was lovely.,colleague,9
3,The bed was fine.,colleague,6
"""
files, options = {"files": ("reviews.csv", table)}, json.dumps({"language": "en"})
upload = call("POST", project + "imports/", files=files, data={"options": options}).json()
upload = wait_for(project + f"imports/{upload['id']}/", lambda upload: not upload["busy"])
print("Imported:", upload["error"] or upload["summary"]["reviews"])

# Read each review, blind.
answers = {"hard": (2, "negative"), "lovely": (10, "positive"), "fine": (6, "neutral")}
while (given := call("POST", project + "next/")).status_code == 200:
    review = given.json()
    rating, polarity = answers[review["text"].split()[-1].rstrip(".")]
    opinion = {"target": [4, 7], "category": "room", "polarity": polarity, "terms": [[12, len(review["text"]) - 1]]}
    reading = {"version": review["reading"]["version"], "state": "submitted", "rating": rating, "opinions": [opinion]}
    call("PUT", project + f"reviews/{review['key']}/reading/", json=reading)

# Agreement, once a worker has caught up.
report = wait_for(project + "agreement/", lambda report: report.get("stale") is False)
print("Pearson's r:", round(report["ratings"]["pairs"][0]["pearson"]["value"], 3))

# Every page of a list.
page = call("GET", project + "readings/", params={"counts": True, "page_size": 4}).json()
readings = page["results"]
while page["next"]:
    page = session.get(page["next"]).json()
    readings += page["results"]
print("Readings:", len(readings))

corpus = call("GET", project + "export/", params={"format": "xml", "pseudonyms": True})
Path("corpus.xml").write_bytes(corpus.content)
