import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2_contingency
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from statsmodels.stats import contingency_tables

from analytics.measures.statistic import Statistic
from models_ml import packing, questions
from models_ml.classifiers.learner import Guess
from models_ml.classifiers.logistic import ZScoreLogistic, z_scores
from models_ml.classifiers.naive_bayes import NaiveBayes
from models_ml.evaluation import configurations, significance
from models_ml.evaluation.label_sources import compare_sources
from models_ml.evaluation.learning_curve import learning_curve, verdict
from models_ml.evaluation.splits import holding_out
from models_ml.evaluation.trials import Experiment, Trial
from models_ml.text.toolkit import Toolkit
from tests.support.labelled import examples_of, labelled_reviews, noise
from tests.support.study import BED, BED_REVIEW

QUESTIONS = questions.all_questions()


def loosely_rated(count):
    chance = random.Random(0)

    def review(positive):
        words = [f"w{int(chance.triangular(0, 400, 300 if positive else 100))}" for _ in range(8)]
        return {"text": " ".join(words), "readings": [{"annotator": "a", "rating": 9 if positive else 2}]}

    return examples_of([review(chance.randrange(2)) for _ in range(count)], "xx")


def read_by(*answers, **more):
    readings = [{"annotator": f"r{number}"} | answer for number, answer in enumerate(answers)]
    return examples_of([{"text": BED_REVIEW, "readings": readings} | more])[0]


def test_naive_bayes_equals_a_pipeline_fitted_inside_each_fold():
    experiment = Experiment.cross_validating(QUESTIONS["nb"], loosely_rated(200))
    texts, labels = np.array([(case.example.record.text, case.label) for case in experiment.cases]).T
    right = sum(
        (
            make_pipeline(CountVectorizer(), MultinomialNB()).fit(texts[a], labels[a]).predict(texts[b]) == labels[b]
        ).sum()
        for a, b in experiment.splits
    )
    score = experiment.run(NaiveBayes(Toolkit())).score()
    assert (score.value, score.n, len(experiment.splits)) == (right / 200, 200, 10)
    assert 0.6 < score.value < 1


@pytest.mark.parametrize("recipe", ["default", "published"])
@pytest.mark.parametrize(("model", "chance"), [("nb", 0.5), ("logistic", 0.5), ("category", 0.5), ("crf", 0.05)])
def test_random_labels_score_near_chance_though_every_text_is_there_three_times(model, chance, recipe):
    question = QUESTIONS[model]
    experiment = Experiment.cross_validating(question, examples_of(noise(60 if model == "crf" else 300), "xx"))
    assert experiment.run(question.learner(recipe, Toolkit())).score().value == pytest.approx(chance, abs=0.08)


def test_the_same_labels_can_be_learned_by_heart():
    """So the test above would notice a leak."""
    experiment = Experiment.cross_validating(QUESTIONS["logistic"], examples_of(noise(300), "xx"))
    everything = np.arange(len(experiment.cases))
    leaky = Experiment(experiment.question, experiment.cases, [(everything, everything)], "")
    assert leaky.run(ZScoreLogistic(Toolkit())).score().value > 0.9


@pytest.mark.parametrize("recipe", ["default", "published"])
@pytest.mark.parametrize("model", ["nb", "crf", "logistic", "category", "terms"])
def test_each_model_learns_and_survives_packing(model, recipe):
    question, learner = QUESTIONS[model], QUESTIONS[model].learner(recipe, Toolkit())
    training, test = (examples_of(labelled_reviews(40, seed=seed)) for seed in (0, 1))
    experiment = Experiment.cross_validating(question, training)
    packed = packing.pack(experiment.fit(learner, experiment.features(learner), range(len(experiment.cases))))
    unseen = Experiment.cross_validating(question, test)
    guesses = learner.predict(packing.unpack(packed), unseen.features(learner))
    assert [guess.label for guess in guesses] == [case.label for case in unseen.cases]


def test_z_scores_follow_the_formula():
    # The term has 4 of 20 tokens, so a class of 5 tokens expects it once.
    assert z_scores(np.array([[3.0, 2], [1, 14]]))[:, 0] == pytest.approx([2 / 0.8**0.5, -2 / 2.4**0.5])


@given(st.lists(st.integers(0, 30), min_size=2, unique=True), st.lists(st.integers(0, 40), min_size=1))
def test_holding_out_tests_each_text_once_and_never_learns_it(training, test):
    training, test = np.array(training), np.array(test)
    splits = holding_out(training, test)
    assert sorted(row for split in splits for row in split.test) == list(range(len(test)))
    assert all(len(split.training) and set(training[split.training]).isdisjoint(test[split.test]) for split in splits)


@given(st.lists(st.tuples(st.booleans(), st.booleans()), min_size=1, max_size=60))
def test_significance_equals_the_libraries(outcomes):
    first, second = np.array(outcomes, int).T
    paired = np.histogram2d(first, second, bins=[[0, 1, 2]] * 2)[0]
    assert significance.mcnemar(first, second) == pytest.approx(contingency_tables.mcnemar(paired).pvalue)
    apart = [np.bincount(rights, minlength=2) for rights in (first, second)]
    expected = chi2_contingency(apart, correction=False).pvalue if np.sum(apart, axis=0).all() else None
    assert significance.chi_square(first, second) == pytest.approx(expected)


def test_targets_are_scored_as_semeval_does():
    view, no_target = {"sentence": 0, "target": [7, 11]}, {"sentence": 1, "category": "room"}
    marked = {"opinions": [BED, BED | {"category": "service"}, view, no_target]}
    cases = questions.TARGETS.cases([read_by(marked), read_by(marked, out_of_scope=[0])])
    guesses = [frozenset([(0, 11)]), frozenset([(17, 20)]), frozenset([(17, 20), (25, 29)])]
    trial = Trial(questions.TARGETS, list(zip(cases, map(Guess, guesses), strict=True)))
    assert (trial.score().value, trial.score().n) == (2 * 2 / (4 + 3), 3)
    assert [figure.value for figure in trial.precision_and_recall().values()] == [2 / 4, 2 / 3]


def test_a_rating_label_is_gold_or_the_median_and_never_the_writers():
    def label(*ratings, **more):
        example = read_by(*({"rating": rating} for rating in ratings), **more)
        return example.rating_class(), example.is_strong()

    assert label(1, 6, 6) == ("positive", False)
    assert label(5, 6) == (None, False)
    assert label(9, 9, gold={"rating": 2}) == ("negative", True)
    assert label(writer_rating=9) == (None, False)


def test_opinion_labels_are_gold_or_what_half_the_readers_found():
    def labels(*readings, **more):
        example = read_by(*({"opinions": opinions} for opinions in readings), **more)
        return example.opinions and [(opinion.target, opinion.polarity) for opinion in example.opinions]

    liked, wider = BED | {"polarity": "positive"}, BED | {"target": [13, 20]}
    assert labels([BED], [wider], [liked]) == [((17, 20), "negative")]
    assert labels([BED], [liked]) == [((17, 20), None)]
    assert labels([BED], [], []) == []
    assert labels([BED], [BED], gold={"opinions": [liked]}) == [((17, 20), "positive")]
    assert labels(None) is None


def test_human_agreement_is_of_unaided_pairs():
    reviews = labelled_reviews(20, readers=["ann", "bob", "cy"])
    for review in reviews:
        ann, bob, cy = review["readings"]
        bob["opinions"], cy["assisted"], cy["rating"] = ann["opinions"][:1], True, 11 - ann["rating"]
    examples = examples_of(reviews)
    agreement = {
        name: Experiment.cross_validating(QUESTIONS[name], examples).human_agreement() for name in ("nb", "crf")
    }
    assert (agreement["nb"].value, agreement["crf"].value) == (1, pytest.approx(2 / 3))


def test_sources_are_compared_on_the_same_reviews():
    reviews = labelled_reviews(40, readers=["ann", "bob"])
    for review in reviews[:10]:
        review["readings"].pop()
    reviews[-1]["writer_rating"] = None
    reviews[0]["readings"].append({"annotator": "once", "rating": 9})
    compared = compare_sources(examples_of(reviews), Toolkit())
    rows = [(row["source"], row["n"], row["lexicon"]["all"].value, row["nb"]["all"].value) for row in compared["rows"]]
    assert rows == [("writer", 39, 0, 1), ("all", 39, 1, 1), ("ann", 39, 1, 1), ("bob", 29, 1, 1)]
    assert compared["too_few"] == ["once"]
    bobs = {(row["model"], row["reviews"]): row for row in compared["against_writer"] if row["source"] == "bob"}
    assert (bobs["lexicon", "all"]["writer"].n, bobs["lexicon", "all"]["mcnemar"]) == (29, pytest.approx(2**-28))
    assert bobs["nb", "strong"]["mcnemar"] == 1
    crossed = {(row["trained"], name): s.value for row in compared["crossed"] for name, s in row["tested"].items()}
    assert (crossed["writer", "ann"], crossed["ann", "writer"], crossed["ann", "bob"]) == (0, 0, 1)


def test_rows_that_need_a_tagger_say_so():
    experiment = Experiment.cross_validating(questions.TARGETS, examples_of(labelled_reviews(12)))
    rows = configurations.evaluate("crf", experiment, Toolkit())["rows"]
    assert [row["name"] for row in rows[:3]] == ["default", "word", "word + POS"]
    assert rows[2]["f1"].undefined == "no POS tagger is installed for en"
    assert rows[4]["name"] == "word + shape + type + affixes (no POS tagger is installed for en)"


def test_the_learning_curve_rises_while_words_are_still_new():
    curve = learning_curve(Experiment.cross_validating(QUESTIONS["nb"], loosely_rated(400)), NaiveBayes(Toolkit()))
    assert [point["reviews"] for point in curve["points"]] == [45, 90, 180, 360]
    assert curve["points"][0]["score"].value < curve["points"][-1]["score"].value
    gains = [Statistic(0.05, 0.01, 0.09), Statistic(0, -0.01, 0.01), Statistic(0, -0.05, 0.05), Statistic(0.3)]
    assert list(map(verdict, gains)) == ["rising", "flat", "unclear", "unclear"]


def test_the_majority_class_is_never_below_chance():
    assert (
        Experiment.cross_validating(QUESTIONS["nb"], examples_of(labelled_reviews(24))).majority().score().value == 0.5
    )
