"""Small random groups and dates that mean nothing give no claim. The benchmark of evidence runs the whole grid."""

import pytest

import crosstopic as ct
from null_grid import has_claim_over_time, has_effect, marked

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def model(conferences):
    return ct.MTM(30).fit(conferences)


@pytest.mark.parametrize("size", [20, 40, 100, 300])
def test_random_rows_have_no_effect(model, size):
    assert sum(has_effect(model, marked(model, size, seed)) for seed in range(40)) <= 2


def test_forty_abstracts_of_one_venue_have_one(model):
    sigir = (model.counts_.documents["corpus"] == "SIGIR").to_numpy()
    assert sum(has_effect(model, marked(model, 40, seed, sigir)) for seed in range(20)) >= 10


def test_random_years_of_a_small_corpus_show_no_change(conferences):
    model = ct.MTM(5).fit(conferences)
    assert sum(has_claim_over_time(model, 100, 4, seed) for seed in range(20)) <= 1
