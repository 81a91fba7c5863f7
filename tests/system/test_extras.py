"""The encoder extra on a small real encoder, and a real POS tagger."""

import json
from pathlib import Path

import numpy as np

from annotation.records import ReviewRecord
from models_ml.text import tagger, vectors
from models_ml.text.documents import Document
from models_ml.text.encoder import load_encoder
from tests.support.labelled import labelled_reviews
from tests.support.study import jsonl
from tests.support.tools import eventually, require_module

SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
# None of these words is in the training reviews, nor in a lexicon of their language, which has none.
UNSEEN = ["The mattress was wonderful.", "The mattress was disgusting."]


def documents(*texts):
    return [Document(ReviewRecord(text=text, language="en")) for text in texts]


def test_every_token_gets_its_own_vector_whatever_it_is_batched_with():
    require_module("transformers")
    encoder = load_encoder(f"{SMALL_ENCODER} + {SMALL_ENCODER}")
    texts = documents("A 🚀 bed. Fine!", "word " * 700 + "end", "\0")
    together = encoder.encode(texts)
    assert [each.shape for each in together] == [(6, 3 * 384), (701, 3 * 384), (1, 3 * 384)]
    assert np.abs(together[1]).sum(axis=1).all()
    np.testing.assert_allclose(together[0], encoder.encode(texts[:1])[0], atol=0.01)


def test_vectors_are_encoded_once_and_the_cache_keeps_its_limit(tmp_path, monkeypatch):
    require_module("transformers")
    encoder = load_encoder(SMALL_ENCODER)
    first = vectors.Vectors(encoder, tmp_path)(documents("A bed.")[0])
    with monkeypatch.context() as patched:
        patched.setattr(encoder, "encode", None)
        np.testing.assert_array_equal(vectors.Vectors(encoder, tmp_path)(documents("A bed.")[0]), first)
    monkeypatch.setattr(vectors, "MAX_CACHE_BYTES", 2 * first.nbytes)
    vectors.Vectors(encoder, tmp_path).prepare(documents("A cot."))
    assert len(list(tmp_path.iterdir())) == 1


def test_an_encoder_knows_words_that_the_readers_never_met(installation, tmp_path):
    require_module("transformers")
    (tmp_path / "study.jsonl").write_text(jsonl(*labelled_reviews(30)))
    installation.run("import_data", "study", "study.jsonl", "--language", "xx", "--writer-scale", "1-10")
    refused = installation.run("train", "study", "--encoder", tmp_path, check=False)
    assert (refused.returncode, b"cannot be loaded" in refused.stderr, b"Traceback" in refused.stderr) == (
        1,
        True,
        False,
    )
    installation.run("train", "study", "--encoder", SMALL_ENCODER)
    lead = installation.client("study", "lea", "lead")
    with installation.serving() as server:
        lead.delete(server.api("study", "models/training/"))
        body = {"reviews": [{"text": text} for text in UNSEEN]}
        answer = eventually(lambda: lead.post(server.api("study", "models/predict/"), json=body))
        web_servers = [pid for pid, command in server.processes().items() if "gunicorn" in command]
        assert not any("libtorch" in Path(f"/proc/{pid}/maps").read_text() for pid in web_servers)
    opinions = [[(o["target"], o["polarity"]) for o in each["opinions"]] for each in answer.json()["predictions"]]
    assert opinions == [[([4, 12], "positive")], [([4, 12], "negative")]]


def test_pos_rows_are_scored_where_a_tagger_is_installed(installation, tmp_path):
    require_module("en_core_web_sm")
    assert list(tagger.tag("en_core_web_sm", [["The", "beds", "were", "hard"]])) == [["DT", "NNS", "VBD", "JJ"]]
    (tmp_path / "study.jsonl").write_text(jsonl(*labelled_reviews(12)))
    installation.run("import_data", "study", "study.jsonl", "--writer-scale", "1-10")
    report = json.loads(installation.run("evaluate", "study", "--model", "crf", "--json").stdout)
    assert report["settings"]["taggers"] == {"en": "en_core_web_sm"}
    assert {row["name"]: row["f1"]["value"] > 0.5 for row in report["rows"][2:]} == {
        "word + POS": True,
        "word + POS + shape + type": True,
        "word + POS + shape + type + affixes": True,
    }
