from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import crosstopic as ct
from crosstopic.errors import Cancelled
from crosstopic.models.mtm.simulate import simulate
from crosstopic.subjects.stability.check import STABLE, check_stability
from planted_study import planted_counts


@pytest.fixture(scope="module")
def checked():
    model = ct.MTM(3, n_jobs=1).fit(simulate(n_corpora=4, n_topics=3, n_documents=250, variance=0.5).counts)
    return model, check_stability(model, n_jobs=1)


def test_real_topics_are_stable_and_surplus_ones_less_so(checked):
    assert checked[1].min() > 0.95
    surplus = ct.MTM(12, n_jobs=1).fit(planted_counts(names=["only"]))
    assert check_stability(surplus, n_jobs=1).min() < STABLE


def test_a_cancelled_check_resumes_on_an_executor_with_the_same_result(checked):
    model, expected = checked
    cache = {}

    def cancel(fraction, stage):
        if len(cache) == 2:
            raise Cancelled

    with pytest.raises(Cancelled):
        check_stability(model, cache=cache, progress=cancel, n_jobs=1)
    kept = dict(cache)
    with ThreadPoolExecutor(2) as pool:
        stability = check_stability(model, executor=pool, cache=cache)
    assert all(cache[name] is result for name, result in kept.items())
    np.testing.assert_array_equal(stability, expected)
