"""The heatmap on real abstracts: it shows what is there, and nothing when nothing is."""

import numpy as np
import pytest

import crosstopic as ct


@pytest.fixture(scope="module")
def start(conferences):
    return ct.LDA(10).fit(conferences)


def pairs(model, kind="posterior"):
    correlation = model.correlation(kind=kind)
    return correlation.mask(np.eye(len(correlation), dtype=bool))


def test_icml_and_nips_are_the_most_alike(conference_model):
    for kind in ("wording", "posterior"):
        assert set(pairs(conference_model, kind).stack().idxmax()) == {"ICML", "NIPS"}


@pytest.mark.parametrize("seed", range(3))
def test_two_halves_of_sigir_are_each_others_nearest(conferences, start, seed):
    labels = conferences.documents["corpus"].to_numpy(object, copy=True)
    sigir = np.random.default_rng(seed).permutation(np.flatnonzero(labels == "SIGIR"))
    labels[sigir[::2]] = "other half"
    nearest = pairs(ct.MTM(10).fit(conferences.relabel(labels), start=start)).idxmax()
    assert (nearest["SIGIR"], nearest["other half"]) == ("other half", "SIGIR")


@pytest.mark.parametrize("seed", range(3))
def test_shuffled_labels_show_nothing(conferences, start, seed):
    labels = np.random.default_rng(seed).permutation(conferences.documents["corpus"].tolist())
    assert pairs(ct.MTM(10).fit(conferences.relabel(labels), start=start)).abs().max(axis=None) <= 0.10
