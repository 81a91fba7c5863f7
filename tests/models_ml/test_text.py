import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.errors import BadFileError
from annotation.formats.findings import Findings
from annotation.formats.sources import Source
from annotation.records import Opinion, ReviewRecord
from models_ml import pipeline
from models_ml.classifiers import crf
from models_ml.classifiers.lexicon import VoteFlip
from models_ml.features import tokens
from models_ml.progress import SILENT
from models_ml.text.documents import Document, Place
from models_ml.text.lexicon_files import read_lexicon
from models_ml.text.lexicons import Lexicon
from models_ml.text.toolkit import Toolkit

TEXTS = st.text(min_size=1).filter(str.strip)


def document(text, language="en"):
    return Document(ReviewRecord(text=text, language=language))


def votes(text, language="en", **toolkit):
    return VoteFlip(Toolkit(**toolkit)).features([Place(document(text, language).whole)], SILENT)[0]


def test_lemmas():
    assert document("The beds weren’t clean!", "en-GB").lemmas == ["the", "bed", "be", "not", "clean", "!"]
    assert document("L'accueil, chambres propres", "fr").lemmas[2:] == ["accueil", ",", "chambre", "propre"]
    assert document("Beds 很好 cafe\u0301 👍🏽", "xx").lemmas == ["beds", "很", "好", "café", "👍🏽"]


@given(TEXTS)
def test_tokens_are_in_order_inside_their_sentences_and_leave_out_only_space(text):
    read = document(text)
    edges = [edge for span in read.spans for edge in span]
    assert edges == sorted(edges)
    assert all(s.span[0] <= start < end <= s.span[1] for s in read.sentences for start, end in s.spans)
    assert "".join("".join(read.words).split()) == "".join(text.split())


@given(TEXTS, st.data())
def test_spans_survive_iob_tags_and_decoding(text, data):
    sentence = document(text).whole
    cuts = sorted(data.draw(st.sets(st.integers(0, len(sentence)))))
    runs = [range(*pair) for pair in zip(cuts, cuts[1:], strict=False) if data.draw(st.booleans())]  # noqa: RUF007
    tags = crf.iob(sentence, {(sentence.spans[run[0]][0], sentence.spans[run[-1]][1]) for run in runs})
    certain = np.eye(3)[[crf.TAGS.index(tag) for tag in tags]]
    assert sorted(crf.likely_runs(certain, 0.3), key=lambda run: run.start) == runs


def test_a_span_is_chosen_by_its_chance_as_a_whole():
    hot_tub = np.array([[0.6, 0, 0.4], [0.2, 0.5, 0.3], [0.25, 0, 0.75]])
    assert crf.likely_runs(hot_tub, 0.3) == [range(2)]


def test_the_published_features_have_the_papers_windows():
    sentence = document("Mais la Méthode est 2x trop lourde .", "fr").whole
    row = tokens.published(sentence, list("CDNVXRAP"), crf.ALL_GROUPS)[2]
    assert {"-2word=Mais", "3word=trop", "3POS=R", "0shape=Aaaaaaa", "2type=combination", "0type=title"} < set(row)
    assert {"-2word2=Mais la", "1POS2=V X", "word3=la Méthode est", "POS3=D N V", "0prefix=Méth", "3suffix=p"} < set(
        row
    )
    assert not any("lourde" in feature or "0prefix=Métho" in feature for feature in row)


@pytest.mark.parametrize(
    ("text", "margin"),
    [
        ("Good beds, bad food.", 0),
        ("Very good beds, bad food.", 1),
        ("Not good.", -1),
        ("Not very good.", -2),
        ("It wasn't at all bad.", 1),
        ("No, good.", 1),
        ("Not here. Good.", 1),
        ("Delights.", 1),
    ],
)
def test_vote_flip(text, margin):
    lexicon = Lexicon({"good": 0.2, "bad": -0.9, "delight": 1}, ("not", "no"), ("very",))
    assert votes(text, uploaded={"en": lexicon}) == margin


@pytest.mark.parametrize(
    ("language", "liked", "negated"),
    [
        ("en", "A very beautiful room.", "It wasn't beautiful."),
        ("fr", "Des chambres très agréables.", "Ce n'est pas agréable."),
        ("nl", "Een heel mooie kamer.", "Het was niet mooi."),
    ],
)
def test_three_languages_out_of_the_box(language, liked, negated):
    assert (votes(liked, language), votes(negated, language)) == (2, -1)


@pytest.mark.parametrize(
    "content",
    [
        "schön,2\nübel,-1\nnicht,negator\n".encode(),
        "Wörter\n\nScore;Note;Word\r\n2,0;x;Schön\r\n−1;x;übel\r\nNegator;x;nicht\r\n".encode("utf-16"),
        "word\tpolarity\nschön\t2\nübel\t-1\nnicht\tnegator\n".encode("cp1252"),
        "schön;0,8\nübel;-0,4\nnicht;negator\n".encode(),
        "schön|ADJX\t0.8\tschöne,schöner\nübel|ADJX\t-0.4\tüble\nnicht\tnegator\n".encode(),
    ],
)
def test_a_lexicon_as_people_save_it(content):
    lexicon = read_lexicon(Source("own.csv", content), None, Findings())
    assert lexicon == Lexicon({"schön": 1, "übel": -0.5}, ("nicht",))


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"a,1\nb,-1\nc,lots", "line 3: 'lots' is not a number"), (b"a,1\nb,9", "negative is below 0"), (b"", "both")],
)
def test_a_faulty_lexicon(content, message):
    with pytest.raises(BadFileError, match=message):
        read_lexicon(Source("own.csv", content), None, Findings())


def test_phrases_and_scripts_without_spaces():
    table = "干净,1\n糟糕,-1\n没有,negator\n非常,intensifier\nrip off,-1\nwell-kept,1\nrip,1"
    lexicon = read_lexicon(Source("own.csv", table.encode()), None, Findings())
    assert [votes(text, "zh", uploaded={"zh": lexicon}) for text in ("房间非常干净。", "没有很干净", "干")] == [
        2,
        -1,
        0,
    ]
    assert [votes(text, uploaded={"en": lexicon}) for text in ("It rips off.", "Well-kept!")] == [-1, 1]


def test_a_lexicon_with_a_row_for_each_emotion():
    table = b"good\tanger\t0\ngood\tnegative\t0\ngood\tpositive\t1\nbad\tanger\t1\nbad\tnegative\t1\n"
    assert read_lexicon(Source("own.txt", table), None, Findings()).polarities == {"good": 1, "bad": -1}


def test_a_term_does_not_cross_a_contrast():
    sentence = document("Staff were rude but breakfast was lovely").sentences[0]
    opinions = pipeline._with_terms(sentence, [Opinion(0, (0, 5)), Opinion(0, (20, 29))], [(11, 15), (34, 40)])
    assert [opinion.terms for opinion in opinions] == [((11, 15),), ((34, 40),)]
