import pytest

import crosstopic as ct
from planted_graphs import simulate


@pytest.fixture(scope="session")
def planted():
    return simulate()


@pytest.fixture(scope="session")
def planted_start(planted):
    return ct.LDA(3, n_jobs=1).fit(planted.counts)


@pytest.fixture(scope="session")
def planted_fit(planted, planted_start):
    return ct.APM(3, n_jobs=1).fit(planted.counts, start=planted_start)


@pytest.fixture(scope="session")
def signed_fit(planted, planted_start):
    """Without the length term, so with negative edges."""
    return ct.APM(3, adjust_length=False, n_jobs=1).fit(planted.counts, start=planted_start)


@pytest.fixture(scope="session")
def conference_graphs(conferences, conference_model):
    return ct.APM(10, 500, n_jobs=1).fit(conferences, start=conference_model)
