"""What is computed on a study's columns equals the same, done plainly for each two readings."""

from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analytics.alignment import by_target, match_opinions, match_spans
from analytics.measures.arrays import distinct_rows
from analytics.measures.statistic import bundles, resample_reviews, statistic
from analytics.measures.unitizing import unitizing_alpha, unitizing_terms, units_of
from analytics.reporting import opinions
from annotation.records import Opinion
from tests.analytics.test_opinions import aligned, opinions_report

quickly = settings(max_examples=60)

SPANS = st.tuples(st.integers(0, 8), st.integers(1, 4)).map(lambda pair: (pair[0], sum(pair)))
OPINIONS = st.builds(
    Opinion,
    st.sampled_from([None, 0]),
    st.none() | st.just((2, 4)) | SPANS,
    st.sampled_from([None, "room", "food"]),
    st.sampled_from([None, "positive", "negative"]),
    st.lists(st.sampled_from([(20, 24), (22, 26), (25, 30)]), max_size=3).map(tuple),
)
REVIEWS = st.lists(st.dictionaries(st.sampled_from("cab"), st.lists(OPINIONS, max_size=4), min_size=1), max_size=4)


def every_two(reviews):
    return [(review[a], review[b]) for review in reviews for a, b in combinations(sorted(review), 2)]


def as_sets(own):
    return [
        set(by_target(own)),
        {term for o in own for term in o.terms},
        {(o.sentence, o.category) for o in own if not o.target},
        {(o.target or o.sentence, o.category, o.polarity) for o in own},
        {(o.target or o.sentence, o.category, o.polarity, frozenset(o.terms)) for o in own},
    ]


@quickly
@given(REVIEWS)
def test_overlaps_are_those_of_sets(reviews):
    expected = []
    for first, second in every_two(reviews):
        row = []
        for index, (a, b) in enumerate(zip(as_sets(first), as_sets(second), strict=True)):
            row += [len(a & b), len(a) + len(b)]
            if index < 2:  # Targets and terms are also matched by overlap.
                row += [len(match_spans(a, b)), len(a) + len(b)]
        expected.append(row)
    assert aligned(reviews).overlaps.T.tolist() == expected


@quickly
@given(REVIEWS)
def test_opinions_pair_up_as_in_adjudication(reviews):
    everything = [opinion for review in reviews for own in review.values() for opinion in own]
    found = {(c, everything[a], everything[b]) for c, a, b in zip(*aligned(reviews).opinions, strict=True)}
    sides = [map(by_target, two) for two in every_two(reviews)]
    assert found == {
        (index, *match)
        for index, (a, b) in enumerate(sides)
        for x, y in match_spans(a, b)
        for match in match_opinions(a[x], b[y])
    }


@quickly
@given(REVIEWS)
def test_a_pairs_figures_do_not_depend_on_the_other_pairs(reviews):
    for pair in opinions_report(reviews)["pairs"]:
        names = pair["a"], pair["b"]
        own = [{name: review[name] for name in names} for review in reviews if set(names) <= set(review)]
        [alone] = opinions_report(own)["pairs"]
        for name in ("opinion_f1", "category_kappa", "polarity_kappa", "unitizing_alpha"):
            assert (pair[name].value, pair[name].n) == pytest.approx((alone[name].value, alone[name].n))


def test_pairs_can_be_taken_a_few_at_a_time(monkeypatch):
    reviews = [{name: [Opinion(0, (n * i % 5, 6), "room")] for i, name in enumerate("abcd")} for n in range(12)]
    at_once = opinions_report(reviews)
    monkeypatch.setattr(opinions, "_COMPARISONS_AT_ONCE", 20)
    assert opinions_report(reviews) == at_once


def krippendorffs_formula(length, raters):
    """For one category, from each rater's units."""
    observed, gaps = 0, []
    for first, second in permutations(raters, 2):
        for a, b in first:
            met = [(a - c) ** 2 + (b - d) ** 2 for c, d in second if a < d and c < b]
            observed += sum(met) if met else 2 * (b - a) ** 2
    for own in raters:
        edges = [0, *(edge for span in own for edge in span), length]
        gaps += [end - start for start, end in zip(edges[::2], edges[1::2], strict=True)]
    sizes, m = [b - a for own in raters for a, b in own], len(raters)
    expected = sum(
        (len(sizes) - 1) / 3 * (2 * s**3 - 3 * s**2 + s) + s**2 * sum(gap - s + 1 for gap in gaps if gap >= s)
        for s in sizes
    )
    expected *= 2 / length / (m * length * (m * length - 1) - sum(s * (s - 1) for s in sizes))
    return 1 - observed / (m * (m - 1) * length**2) / expected


@quickly
@given(st.lists(st.lists(SPANS, max_size=4), min_size=2, max_size=4).filter(any))
def test_unitizing_alpha_is_the_formulas(marked):
    raters = [units_of(("room", span) for span in own) for own in marked]
    for own, units in zip(marked, raters, strict=True):
        covered = [place for span in units.get("room", ()) for place in range(*span)]
        assert covered == sorted({place for span in own for place in range(*span)})
    assert unitizing_alpha(unitizing_terms([20], [raters])[1][0], len(raters)) == pytest.approx(
        krippendorffs_formula(20, [units.get("room", []) for units in raters])
    )


@quickly
@given(st.lists(st.tuples(*[st.sampled_from([-3, 0, 0.5, 1, 2.0**40])] * 4), min_size=1))
def test_distinct_rows_are_numpys(rows):
    ours, numpys = distinct_rows(np.array(rows)), np.unique(rows, axis=0, return_counts=True)
    assert [part.tolist() for part in ours] == [part.tolist() for part in numpys]


def test_bundles_give_the_interval_that_reviews_give():
    # Sorted, as when a file lists the bad reviews first: bundles of neighbours would differ far too much.
    values = np.sort(np.random.default_rng(0).exponential(size=7500))
    dealt = bundles(len(values))
    sums = resample_reviews(np.column_stack([np.bincount(dealt, values), np.bincount(dealt)]), "seed")
    mean = statistic(sums[:, 0] / sums[:, 1], len(values), "")
    assert mean.value == pytest.approx(values.mean())
    assert mean.high - mean.low == pytest.approx(2 * 1.96 * values.std() / len(values) ** 0.5, rel=0.1)
    assert bundles(1000).tolist() == list(range(1000))
