"""A small simulated study with planted differences, which every table must find."""

import numpy as np
import pytest

import crosstopic as ct
from planted_study import planted_counts


@pytest.fixture(scope="package")
def model():
    return ct.MTM(3, n_jobs=1).fit(planted_counts())


@pytest.fixture(scope="package")
def shuffled(model):
    labels = np.random.default_rng(0).permutation(model.counts_.documents["corpus"].tolist())
    return ct.MTM(3, n_jobs=1).fit(model.counts_.relabel(labels))
