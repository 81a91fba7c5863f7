import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.errors import InvalidInputError
from annotation.occurrences import occurrence
from annotation.scales import DEFAULT_CUTS, Scale
from annotation.sentences import as_lines, sentences_of_lines, split_sentences

TEXTS = st.lists(st.sampled_from([*".!? \n\r", "Bed", "é", "🚀", "M. ", "。"]) | st.characters(codec="utf-8")).map(
    "".join
)


@pytest.mark.parametrize(
    ("text", "language", "sentences"),
    [
        ("Top 🚀 pool. Fine.\r\nBed hard.", "en", ["Top 🚀 pool.", "Fine.", "Bed hard."]),
        ("Merci à M. Dupont. Bien.", "fr", ["Merci à M. Dupont.", "Bien."]),
        ("Good view\n- Hard bed\nand noise", "en", ["Good view", "- Hard bed\nand noise"]),
        ("房间很干净。早餐很好。", "zh", ["房间很干净。", "早餐很好。"]),
    ],
)
def test_sentences(text, language, sentences):
    assert [text[start:end] for start, end in split_sentences(text, language)] == sentences


@given(TEXTS, st.sampled_from(["en", "fr", "xx"]))
def test_sentences_hold_all_the_text_once_and_in_order(text, language):
    pieces = [text[start:end] for start, end in split_sentences(text, language)]
    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert all(piece and piece == piece.strip() for piece in pieces)


@given(st.lists(st.sampled_from([*".!? \n\r", "Bed", "é", "🚀"])).map("".join))
def test_unedited_lines_give_the_same_sentences(text):
    sentences = split_sentences(text, "en")
    assert sentences_of_lines(text, as_lines(text, sentences).replace("\n", "\r\n")) == sentences


@pytest.mark.parametrize("lines", ["One.\nTwo!", "One.", "One.\nTwo.\nThree."])
def test_lines_cannot_change_the_words(lines):
    with pytest.raises(InvalidInputError, match="only the line breaks"):
        sentences_of_lines("One. Two.", lines)


@pytest.mark.parametrize(
    ("text", "target", "expected"),
    [
        ("The bedroom has a bed, a hard bed.", (30, 33), 2),
        ("The bedroom has a bed, a hard bed.", (18, 21), 1),
        ("A bed in the bedroom", (13, 16), 2),
        ("cafe\u0301 or cafe", (9, 13), 1),
        ("好吃好吃", (2, 4), 2),
    ],
)
def test_occurrence(text, target, expected):
    assert occurrence("bed " + text, (4, 4 + len(text)), (target[0] + 4, target[1] + 4)) == expected


def test_classes_come_from_the_ten_point_equivalent():
    assert [Scale(1, 10).four_class(r, DEFAULT_CUTS) for r in range(1, 11)] == [0, 0, 0, 1, 1, 2, 2, 3, 3, 3]
    assert [Scale(1, 5).four_class(r, DEFAULT_CUTS) for r in range(1, 6)] == [0, 1, 2, 3, 3]
    assert [Scale(1, 10).four_class(r, DEFAULT_CUTS) for r in (0, 5.4, 5.5)] == [0, 1, 2]
    assert [Scale(1, 10).nearest_point(r) for r in (0, 2.5, 6.5)] == [1, 3, 7]
