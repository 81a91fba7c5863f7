"""The public measures against worked examples from the literature."""

import json
import math

import numpy as np
import pytest
from scipy import stats

from analytics.measures import icc, kappa, unitizing
from analytics.measures.alpha import coincidences, krippendorff_alpha
from analytics.measures.correlation import williams_t
from analytics.measures.tables import contingency_table, pair_shares, value_counts
from tests.support.tools import corpus


def distances(options, size):
    if "disagreement_matrix" in options:
        return np.array(options["disagreement_matrix"], float)
    by_name = {"linear": kappa.linear_distances, "quadratic": kappa.quadratic_distances}
    return by_name[options["weights"]](np.arange(size, dtype=float)) if options else None


def on_segments(measure, options, data):
    raters = [
        unitizing.units_of(
            (s["category"], (s["start"], s["end"])) for s in segments if options["category"] in (None, s["category"])
        )
        for segments in data["segments"].values()
    ]
    sums = unitizing.unitizing_terms([data["continuum_length"]], [raters])[1].sum(axis=0)
    return (
        unitizing.unitizing_alpha(sums, 2) if measure == "unitizing_alpha" else unitizing.disagreements(sums, 2)[0][0]
    )


def intraclass(form, ratings):
    if form[4] == "1":
        single = icc.one_way_icc(icc.one_way_terms(value_counts(ratings, range(11)), np.arange(11.0)).sum(axis=0))
    else:
        single = icc.two_way_icc(icc.two_way_terms(np.array(ratings, float).T).sum(axis=0), int(form[4]))
    return icc.of_the_mean(single, len(ratings)) if form[6] == "k" else single


def compute(measure, options, data):
    if measure.startswith("unitizing"):
        return on_segments(measure, options, data)
    if measure == "icc":
        return intraclass(options["form"], data["ratings"])
    categories = data["categories"]
    counts = value_counts(data["ratings"], categories)
    if measure == "krippendorff_alpha":
        points = np.arange(len(categories)) if isinstance(categories[0], str) else categories
        return krippendorff_alpha(coincidences(counts).sum(axis=0), np.array(points, float), options["level"])
    if measure == "fleiss_kappa":
        return kappa.fleiss_kappa(counts)
    if measure.startswith("gwet"):
        shares = (counts / counts.sum(axis=1, keepdims=True)).mean(axis=0)
        return kappa.gwet_ac(pair_shares(counts).sum(axis=0), distances(options, len(categories)), shares)
    table = contingency_table(*data["ratings"], categories)
    return (
        kappa.scott_pi(table)
        if measure == "scott_pi"
        else kappa.cohen_kappa(table, distances(options, len(categories)))
    )


def test_all_48_worked_examples():
    examples = json.loads(corpus("agreement-examples.json").read_text(encoding="utf-8"))
    assert len(examples) == 48
    for example in examples:
        value = float(compute(example["measure"], example["options"], example["data"]))
        assert value == pytest.approx(example["recomputed"], abs=1e-8), example["name"]
        assert value == pytest.approx(example["expected"], abs=0.5 * 10 ** -example["decimals"]), example["name"]


def test_gwets_paradox():
    # Gwet (2008): 94% agreement, and a kappa below zero.
    table = np.array([[118.0, 5], [2, 0]])
    assert (round(float(kappa.cohen_kappa(table)), 4), round(float(kappa.gwet_ac(table)), 4)) == (-0.0234, 0.9408)


def test_unitizing_disagreement():
    # Krippendorff (1995), p. 57, category A.
    _, terms = unitizing.unitizing_terms([24], [[{"A": [(2, 10), (14, 20)]}, {"A": [(4, 8), (15, 17)]}]])
    assert unitizing.disagreements(terms[0], 2)[0] == pytest.approx([0.03125])


def test_documents_give_the_same_unitizing_alpha_as_their_joined_text():
    rng = np.random.default_rng(0)
    length = 3_000_000_000  # Its square is past what 64-bit integers hold.
    marked = [
        [[(int(c), (int(s), int(s + n))) for c, s, n in rng.integers([0, 0, 1], [2, 30, 9], (3, 3))] for _ in range(3)]
        for _ in range(5)
    ]
    documents = [[unitizing.units_of(own) for own in document] for document in marked]
    joined = [
        unitizing.units_of(
            (c, (a + i * length, b + i * length)) for i, document in enumerate(marked) for c, (a, b) in document[rater]
        )
        for rater in range(3)
    ]
    apart, whole = (
        unitizing.unitizing_terms([length] * 5, documents)[1],
        unitizing.unitizing_terms([5 * length], [joined])[1],
    )
    assert 0 < unitizing.unitizing_alpha(apart.sum(axis=0), 3) == pytest.approx(unitizing.unitizing_alpha(whole[0], 3))


def test_williams_t_rejects_one_true_null_in_twenty():
    rng = np.random.default_rng(0)
    samples = rng.multivariate_normal([0, 0, 0], [[1, 0.6, 0.6], [0.6, 1, 0.3], [0.6, 0.3, 1]], (2000, 40))
    p_values = [williams_t(r[0, 1], r[0, 2], r[1, 2], 40)[1] for r in (np.corrcoef(sample.T) for sample in samples)]
    assert np.mean(np.array(p_values) < 0.05) == pytest.approx(0.05, abs=0.012)
    assert stats.kstest(p_values, "uniform").pvalue > 0.01
    assert williams_t(0.8, 0.3, 0.3, 50)[0] > 2
    assert math.isnan(williams_t(1, 1, 1, 50)[0])
