import io
import zipfile
from collections import Counter

import pytest
from lxml import etree

from annotation.errors import BadFileError
from tests.support.study import BED, BED_REVIEW, Study, load
from tests.support.tools import SAMPLES, corpus

pytestmark = pytest.mark.django_db


def in_words(record):
    def cut(span):
        return span and record["text"][span[0] : span[1]]

    return [
        (cut(o["target"]), o["category"], o["polarity"], [cut(term) for term in o["terms"]])
        for o in record["readings"][0]["opinions"]
    ]


def test_the_papers_spelling_finds_its_place():
    study = load((SAMPLES / "book-review.xml").read_bytes(), "book.xml", language="fr")
    [record] = study.records()
    assert in_words(record) == [
        ("essai", "presentation", "positive", ["neuf", "peu étudié"]),
        ("cartes", "organization", "neutral", []),
        ("enquête", "methodology", "negative", ["un_peu légère"]),
        (None, "judgment", None, ["réputées"]),
    ]
    assert record["readings"][0]["opinions"][1]["target"][0] == record["text"].rindex("cartes")
    assert [o.get("occurrence") for o in etree.fromstring(study.export("xml")).iter("Opinion")] == ["1", "2", "1", "0"]
    assert (study.project.rates, record["readings"][0]["annotator"]) == (False, "imported")


def test_the_papers_own_example():
    paper = corpus("../papers/scholarly-book-reviews.txt").read_text(encoding="utf-8")
    study = load(paper[paper.index("<review>") : paper.index("</review>") + 9], "paper.xml")
    [record] = study.records()
    terms = [term for *_, terms in in_words(record) for term in terms]
    assert terms == ["original", "peu traité", "hétéroclite", "renommés"]
    assert [target for target, *_ in in_words(record)] == ["livre", "films", "films", "ensemble", "historiens"]


def test_an_ambiguous_term_is_the_nearest_and_is_reported():
    study = load(
        '<review><sentences><sentence><text>Good food, and a good bed.</text><Opinions><Opinion target="bed" '
        'polarity="positive" polarityterms="GOOD ; absent"/></Opinions></sentence></sentences></review>',
        "a.xml",
    )
    [opinion] = study.readings()[0]["opinions"]
    assert (opinion["terms"], opinion["unplaced_terms"]) == ([[17, 21]], ["absent"])
    assert load(study.export("opinions-csv"), project="again").readings() == study.readings()
    assert "occurs more than once" in study.notices
    assert "term that is not in its review" in study.notices


def test_semevals_oddities_import_and_are_reported():
    study = load((SAMPLES / "semeval.xml").read_bytes(), "s.xml")
    first, second = study.records()
    assert [target for target, *_ in in_words(first)] == ["Soup", "café", None, None]
    assert first["readings"][0]["opinions"][3]["unplaced_target"] == "waiter"
    assert (first["sentence_ids"], first["out_of_scope"]) == (["a:0", "a:1", "a:2"], [2])
    assert second["readings"][0]["opinions"] == []
    assert study.project.polarities == ["positive", "negative", "neutral", "conflict"]
    for notice in ("differs from the text in case", "were repaired", "keeps its words but has no span"):
        assert notice in study.notices
    exported = etree.fromstring(study.export("semeval"))
    assert [o.get("target") for o in exported.iter("Opinion")] == ["Soup", "café", "NULL", "waiter"]
    assert [text.text for text in exported.iter("text")][1:3] == [None, " We came by train. "]


def semeval_opinions(content):
    found = Counter()
    for sentence in etree.fromstring(content).iter("sentence"):
        found[sentence.get("id"), sentence.findtext("text"), sentence.get("OutOfScope") == "TRUE"] += 1
        for opinion in sentence.iter("Opinion", "aspectTerm", "aspectCategory"):
            target = opinion.get("target", opinion.get("term", "NULL"))
            place = target != "NULL" and (target.lower(), opinion.get("from"), opinion.get("to"))
            found[sentence.get("id"), place, opinion.get("category"), opinion.get("polarity")] += 1
    return found


@pytest.mark.parametrize(
    "name",
    [
        "2014-restaurants-en-test",
        *(
            f"{name}-{part}"
            for name in ("2015-laptops-en", "2015-restaurants-en", "2016-restaurants-fr", "2016-restaurants-nl")
            for part in ("train", "test")
        ),
    ],
)
def test_semevals_corpora_export_with_the_same_opinions(name):
    content = corpus(f"semeval/{name}.xml").read_bytes()
    assert semeval_opinions(load(content, "s.xml").export("semeval")) == semeval_opinions(content)


def test_semeval_has_a_file_for_each_annotator():
    readings = [{"annotator": "ann", "opinions": [BED]}, {"annotator": "../bob", "opinions": []}]
    study = Study.create([{"text": BED_REVIEW, "readings": readings}])
    archive = zipfile.ZipFile(io.BytesIO(study.export("semeval")))
    assert study.exported.file_name == "study-semeval.zip"
    assert {name: archive.read(name).count(b"<Opinion ") for name in archive.namelist()} == {
        "ann.xml": 1,
        "_bob.xml": 0,
    }
    assert study.export("semeval", labels="ann") == archive.read("ann.xml")
    for name in archive.namelist():
        again = load(archive.read(name), name, "again")
    assert {r["annotator"]: len(r["opinions"]) for r in again.readings()} == {"ann": 1, "../bob": 0}


@pytest.mark.parametrize("format_name", ["xml", "semeval"])
def test_control_characters_move_no_offset(format_name):
    text = "A\x0cb\x00c\r\nthe bed"
    opinions = [{"target": [11, 14], "category": "room"}]
    study = Study.create([{"text": text, "sentences": [[0, 14]], "readings": [{"opinions": opinions}]}])
    root = etree.fromstring(study.export(format_name))
    written, opinion = root.findtext(".//text"), root.find(".//Opinion")
    assert written == "A\ufffdb\ufffdc\r\nthe bed"
    assert written[int(opinion.get("from")) : int(opinion.get("to"))] == "bed"
    assert "replaced by U+FFFD (review r1)" in study.exported.notices[0]
    assert study.records()[0]["text"] == text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("<reviews>\n<review>\n</reviews>", "line 3: this is not well-formed XML"),
        ("<html/>", "neither SemEval nor book-review XML"),
        (
            '<!DOCTYPE r [<!ENTITY e SYSTEM "absent.txt">]><review><sentence><text>&e;</text></sentence></review>',
            "entit",
        ),
        ('<review><sentence><text>A.</text>\n<Opinion target="A" from="x"/></sentence></review>', "line 2: from: 'x'"),
        ("<review><sentence/></review>", "has no <text>"),
    ],
)
def test_bad_xml(content, message):
    with pytest.raises(BadFileError, match=message):
        load(content, "a.xml")
