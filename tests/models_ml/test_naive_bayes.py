import random

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from annotation.services import jobs
from models_ml import training
from models_ml.evaluation import Dataset, Example, TooLittleDataError, assign_folds, cross_validate
from models_ml.labels import load_labels
from models_ml.lemmas import lemmas


def noisy_examples(count, seed=0):
    chance = random.Random(seed)

    def example(label):
        words = [f"w{int(chance.triangular(0, 400, 300 if label else 100))}" for _ in range(8)]
        return Example(" ".join(words), "xx", label)

    return [example(chance.randrange(2)) for _ in range(count)]


def reviews(readers_like="lovely"):
    """The writers always say the opposite of the readers."""
    return [
        {
            "text": f"Room {n} was {word}.",
            "writer_rating": 11 - rating,
            "readings": [{"annotator": "a", "rating": rating}],
        }
        for n in range(10)
        for word in ("lovely", "filthy")
        for rating in [9 if word == readers_like else 2]
    ]


def test_lemmas():
    assert lemmas("The beds weren’t clean!", "en-GB") == ["the", "bed", "be", "not", "clean"]
    assert lemmas("Chambres propres", "fr") == ["chambre", "propre"]
    assert lemmas("Beds 很好", "xx") == ["beds", "很", "好"]


def test_cross_validation_equals_a_pipeline_fitted_inside_each_fold():
    examples = noisy_examples(200)
    data = Dataset(examples)
    texts, folds = np.array([example.text for example in examples]), assign_folds(data.labels, data.groups)
    right = 0
    for fold in range(10):
        pipeline = make_pipeline(CountVectorizer(), MultinomialNB()).fit(
            texts[folds != fold], data.labels[folds != fold]
        )
        right += (pipeline.predict(texts[folds == fold]) == data.labels[folds == fold]).sum()
    headline = cross_validate(data)["headline"]
    assert (headline.value, headline.n) == (right / 200, 200)
    assert 0.6 < headline.value < 1


def test_shuffled_labels_score_near_chance_even_with_duplicate_texts():
    chance = random.Random(1)
    shuffled = [Example(example.text, "xx", chance.randrange(2)) for example in noisy_examples(300)]
    copies = [Example(example.text.upper() + "!", "xx", example.label) for example in shuffled]
    assert cross_validate(Dataset(shuffled + copies * 3))["headline"].value == pytest.approx(0.5, abs=0.08)


def test_labels_are_gold_or_the_readers_median_and_ties_are_left_out(make_study):
    def review(*ratings, **more):
        return {"text": "A.", "readings": [{"annotator": f"r{n}", "rating": r} for n, r in enumerate(ratings)], **more}

    study = make_study([review(1, 6, 6), review(5, 6), review(9, 9, gold={"rating": 2}), review(writer_rating=9)])
    labels = load_labels(study.project)
    assert ([(example.label, example.strong) for example in labels.examples], labels.ties) == (
        [(1, False), (0, True)],
        1,
    )


def test_the_job_trains_on_the_readers_and_the_panel_shows_it(make_study):
    study = make_study(reviews())
    jobs.run_queued(study.project)
    assert "100%" in study.lead().get("models/panel/").text
    weights = training.current_model(study.project).weights
    assert weights["filthy"] < 0 < weights["lovely"]


def test_testing_on_another_project(make_study):
    first, opposite = make_study(reviews()), make_study(reviews("filthy"), slug="opposite")
    assert training.evaluate(first.project, opposite.project)["headline"].value == 0


def test_too_little_data_is_a_plain_message(study):
    study.person("ann").read_all(rating=9)
    jobs.run_queued(study.project)
    assert "There are 0 and 3." in study.lead().get("models/panel/").text
    with pytest.raises(TooLittleDataError):
        training.current_model(study.project)
