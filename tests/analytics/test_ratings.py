import warnings
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from analytics.measures.statistic import share
from analytics.reporting.rating_data import Ratings
from analytics.reporting.ratings import ratings_report
from annotation.scales import Scale


def report(scale=Scale(1, 10), **raters):  # noqa: B008
    rows = [(i, name, value) for name, values in raters.items() for i, value in enumerate(values) if value is not None]
    return ratings_report(Ratings.of(rows, scale))


def pair(**raters):
    return report(**raters)["pairs"][0]


def test_no_review_in_common():
    result = report(a=[3, None], b=[None, 3])
    alpha = result["alpha"]["ordinal"]
    assert (result["pairs"], alpha.value, alpha.n, alpha.undefined) == ([], None, 0, "no shared reviews")


def test_no_ratings_at_all():
    assert report()["writer_vs_readers"]["pearson"]["difference"].n == 0


def test_both_always_give_eight():
    result = pair(a=[8] * 12, b=[8] * 12)
    assert (result["two_class"]["kappa"].value, result["two_class"]["kappa"].undefined) == (None, "one class only")
    assert result["two_class"]["percent"].value == 1
    assert "no variance" in result["pearson"].undefined


def test_a_missing_rating():
    kappa = pair(scale=Scale(1, 5), a=[1, 1, 2, 2, 1], b=[1, 2, 2, 2, None])["four_class"]["kappa"]
    assert (kappa.value, kappa.n, kappa.low) == (pytest.approx(0.5), 4, None)


def test_weights_follow_the_declared_scale():
    assert pair(a=[1, 2, 10, 10], b=[2, 1, 10, 2])["quadratic_kappa"].value == pytest.approx(0.5336, abs=5e-5)


def test_a_third_annotator_moves_nothing_of_the_first_pair():
    a, b, c, writer = np.random.default_rng(0).integers(1, 11, (4, 40)).tolist()
    alone = pair(m=a, n=b)
    assert alone["pearson"].low < alone["pearson"].value < alone["pearson"].high
    assert report(m=a, n=b, a=c, writer=[value - 0.3 for value in writer])["pairs"][-1] == alone


def test_no_interval_when_many_draws_are_undefined():
    assert pair(a=[8] * 19 + [2], b=[8] * 19 + [2])["two_class"]["kappa"].low is None


def test_krippendorffs_worked_example():
    # Krippendorff (2011), Computing Krippendorff's Alpha-Reliability: four observers, twelve units.
    alpha = report(
        a=[1, 2, 3, 3, 2, 1, 4, 1, 2, None, None, None],
        b=[1, 2, 3, 3, 2, 2, 4, 1, 2, 5, None, 3],
        c=[None, 3, 3, 3, 2, 3, 4, 2, 2, 5, 1, None],
        d=[1, 2, 3, 3, 2, 4, 4, 1, 2, 5, 1, None],
    )["alpha"]
    assert {level: round(s.value, 3) for level, s in alpha.items()} == {
        "nominal": 0.743,
        "ordinal": 0.815,
        "interval": 0.849,
        "ratio": 0.797,
    }
    assert alpha["nominal"].n == 11


@given(st.lists(st.tuples(st.integers(0, 20), st.integers(1, 10)), min_size=2, max_size=30))
def test_a_pair_matches_scipy_and_scikit_learn(rows):
    writer, reader = np.array(rows, float).T
    writer /= 2
    result = pair(writer=writer.tolist(), reader=reader.tolist())
    points = np.clip(np.floor(writer + 0.5), 1, 10).astype(int), reader.astype(int)
    four = [np.digitize(values, [4, 6, 8]) for values in points]
    with warnings.catch_warnings(action="ignore"):
        expected = [
            (result["pearson"], stats.pearsonr(writer, reader).statistic),
            (result["spearman"], stats.spearmanr(writer, reader).statistic),
            (result["percent"], np.mean(points[0] == points[1])),
            (result["linear_kappa"], cohen_kappa_score(*points, labels=range(1, 11), weights="linear")),
            (result["four_class"]["pi"], fleiss_kappa(aggregate_raters(np.array(four).T)[0])),
            (result["two_class"]["kappa"], cohen_kappa_score(points[0] > 5, points[1] > 5)),
            (result["four_class"]["kappa"], cohen_kappa_score(*four)),
            (result["four_class"]["percent"], np.mean(four[0] == four[1])),
            (result["quadratic_kappa"], cohen_kappa_score(*points, labels=range(1, 11), weights="quadratic")),
        ]
    for ours, theirs in expected:
        assert ours.value == (None if np.isnan(theirs) else pytest.approx(theirs, abs=1e-9))


def test_each_review_weighs_the_same_on_both_sides():
    rng = np.random.default_rng(1)
    reviews = [(rng.uniform(0, 10), rng.integers(1, 11, rng.integers(1, 5)).tolist()) for _ in range(60)]
    rows = [(i, "writer", writer) for i, (writer, _) in enumerate(reviews)]
    rows += [(i, f"r{j}", rating) for i, (_, ratings) in enumerate(reviews) for j, rating in enumerate(ratings)]
    result = ratings_report(Ratings.of(rows))["writer_vs_readers"]["pearson"]

    def weighted_r(pairs_of):
        each = [pairs_of(*review) for review in reviews if len(review[1]) > 1]
        x, y, weights = np.array([(*pair, 1 / len(pairs)) for pairs in each for pair in pairs]).T
        covariance = np.cov(x, y, aweights=weights)
        return covariance[0, 1] / np.sqrt(covariance[0, 0] * covariance[1, 1])

    with_writer = weighted_r(lambda writer, ratings: [(writer, rating) for rating in ratings])
    among_readers = weighted_r(lambda _, ratings: list(permutations(ratings, 2)))
    assert result["writer_reader"].value == pytest.approx(with_writer)
    assert result["difference"].value == pytest.approx(among_readers - with_writer)


def test_intervals_match_scipys_bootstrap_over_reviews():
    rng = np.random.default_rng(2)
    a = rng.integers(1, 11, 150)
    b = np.clip(a + rng.integers(-3, 4, 150), 1, 10)
    theirs = stats.bootstrap(
        (a, b), lambda x, y, axis: stats.pearsonr(x, y, axis=axis).statistic, paired=True, method="percentile", rng=0
    )
    ours = pair(a=a.tolist(), b=b.tolist())["pearson"]
    assert (ours.low, ours.high) == pytest.approx(tuple(theirs.confidence_interval), abs=0.01)


@given(st.integers(10, 500), st.floats(0, 1))
def test_wilsons_interval(n, part):
    hits = round(n * part)
    ours = share(hits / n, n)
    assert (ours.low, ours.high) == pytest.approx(tuple(stats.binomtest(hits, n).proportion_ci(method="wilson")))


@given(st.lists(st.tuples(*[st.integers(1, 10)] * 4), min_size=3, max_size=25))
def test_pooled_figures_match_statsmodels(rows):
    table = np.array(rows)
    pooled = report(**{f"r{n}": column for n, column in enumerate(table.T.tolist())})["pooled"]
    with warnings.catch_warnings(action="ignore"):
        for ours, labels in ((pooled, table), (pooled["two_class"], table > 5)):
            theirs = fleiss_kappa(aggregate_raters(labels)[0])
            assert ours["fleiss_kappa"].value == (None if np.isnan(theirs) else pytest.approx(theirs, abs=1e-9))


def test_the_icc_form_follows_the_design():
    # Shrout and Fleiss (1979): six targets, four judges.
    judges = [[9, 6, 8, 7, 10, 6], [2, 1, 4, 1, 5, 2], [5, 3, 6, 2, 6, 4], [8, 2, 8, 6, 9, 7]]
    complete = report(**dict(zip("abcd", judges, strict=True)))["pooled"]
    assert (complete["icc_form"], round(complete["icc"].value, 2)) == ("ICC(2,1)", 0.29)
    sparse = ratings_report(Ratings.of((i, f"{j}-{i}", r) for j, row in enumerate(judges) for i, r in enumerate(row)))
    assert (sparse["pooled"]["icc_form"], round(sparse["pooled"]["icc"].value, 2)) == ("ICC(1,1)", 0.17)


def test_for_two_readers_the_pairs_figures_are_the_pooled_ones():
    a, b = np.random.default_rng(3).integers(1, 11, (2, 30)).tolist()
    result = report(a=a, b=b)
    [own], pooled = result["pairs"], result["pooled"]
    for ours, other in [
        *((own["alpha"][level], result["alpha"][level]) for level in result["alpha"]),
        *((own[name], pooled[name]) for name in ("icc", "ac2")),
        (own["two_class"]["pi"], pooled["two_class"]["fleiss_kappa"]),
    ]:
        assert ours.value == pytest.approx(other.value)
