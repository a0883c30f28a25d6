"""The models as scikit-learn estimators, from a bare sparse matrix."""

import pickle

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.utils.validation import check_is_fitted

import crosstopic as ct
import toy
from crosstopic.evaluation.held_out import completion_score

TABLE = toy.table()
THEME = [next(name for name, words in toy.THEMES.items() if text.split()[0] in words) for text in TABLE["abstract"]]
MODELS = pytest.mark.parametrize("kind", [ct.LDA, ct.MTM, ct.APM])


@pytest.fixture(scope="module")
def matrix():
    return CountVectorizer().fit_transform(TABLE["abstract"])


@MODELS
def test_a_pipeline_goes_from_texts_to_a_classifier_and_never_takes_y_for_corpora(kind):
    pipeline = make_pipeline(CountVectorizer(), kind(3, n_jobs=1), LogisticRegression())
    pipeline.fit(TABLE["abstract"][:120], THEME[:120])
    assert pipeline.score(TABLE["abstract"][120:], THEME[120:]) > 0.95
    assert len(pipeline[1].corpora_) == 1
    assert list(pipeline[:-1].get_feature_names_out()) == ["topic_0", "topic_1", "topic_2"]
    unlabelled = clone(pipeline[:-1]).fit(TABLE["abstract"][:120])
    np.testing.assert_array_equal(unlabelled[1].doc_topics_, pipeline[1].doc_topics_)


@MODELS
def test_a_grid_search_prefers_the_planted_number_of_topics(kind, matrix):
    search = GridSearchCV(kind(n_jobs=1), {"n_topics": [1, 3]}, cv=2, error_score="raise").fit(matrix)
    assert search.best_params_ == {"n_topics": 3}


@MODELS
def test_clones_are_unfitted_and_pickles_transform_alike(kind, matrix):
    model = kind(2, n_jobs=1).fit(matrix)
    check_is_fitted(model)
    assert (clone(model).get_params(), model.n_features_in_) == (model.get_params(), matrix.shape[1])
    for unfitted in (check_is_fitted, lambda copy: copy.transform(matrix)):
        with pytest.raises(NotFittedError):
            unfitted(clone(model))
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(model)).transform(matrix), model.transform(matrix))
    with pytest.raises(ct.CrosstopicError, match="has 5 columns"):
        model.transform(matrix[:, :5])


def test_corpus_labels_reach_the_fit_and_the_score_of_each_fold(matrix):
    counts = ct.Counts.from_matrix(matrix, map(str, range(matrix.shape[1])), TABLE["venue"])
    train, test = next(KFold(2).split(matrix))
    expected = ct.MTM(3).fit(counts.take(train)).score(counts.take(test))
    with sklearn.config_context(enable_metadata_routing=True):
        model = ct.MTM(n_jobs=1).set_fit_request(corpus=True).set_score_request(corpus=True)
        search = GridSearchCV(model, {"n_topics": [3]}, cv=2, error_score="raise").fit(matrix, corpus=TABLE["venue"])
    assert search.cv_results_["split0_test_score"][0] == pytest.approx(expected)
    assert search.best_estimator_.corpora_ == ["North", "South", "West"]


def test_the_score_is_the_log_of_the_held_out_perplexity(matrix):
    model = ct.LDA(3).fit(matrix[:120])
    test = ct.Counts.from_matrix(matrix[120:], model.vocabulary_, ["new"] * 60)
    assert np.exp(-model.score(matrix[120:])) == pytest.approx(completion_score(model.shared_terms_, test).perplexity)


def test_a_data_frame_names_the_terms_and_weights_are_refused(matrix):
    frame = pd.DataFrame(matrix.toarray()).add_prefix("word ")
    assert ct.LDA(2).fit(frame).top_terms(0).iloc[0, 0].startswith("word ")
    nameless = ct.LDA(2).fit(matrix)
    np.testing.assert_array_equal(nameless.transform(frame), nameless.transform(matrix))
    with pytest.raises(ct.CrosstopicError, match="not tf-idf"):
        ct.MTM(2).fit(matrix / 7)
