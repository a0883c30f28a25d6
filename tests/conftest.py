"""Fixtures for every test: a private store, and the real data where this machine has it."""

import os
from pathlib import Path

import pandas as pd
import pytest

import crosstopic as ct
from crosstopic.readers import read_sources
from crosstopic.samples import SAMPLES
from needs import missing


@pytest.fixture(autouse=True)
def private_store(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("store")
    monkeypatch.setenv("CROSSTOPIC_HOME", str(home))
    monkeypatch.setenv("CROSSTOPIC_WORKERS", "1")
    monkeypatch.setenv("CROSSTOPIC_LOOK_AHEAD", "0")
    return home


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("CROSSTOPIC_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        missing("CROSSTOPIC_TEST_DATA does not name the folder of real test data")
    return Path(folder)


@pytest.fixture(scope="session")
def conferences(real_data):
    return ct.prepare(ct.read(real_data / "conferences.csv"))


@pytest.fixture(scope="session")
def conference_model(conferences):
    return ct.MTM(n_topics=10).fit(conferences)


@pytest.fixture(scope="session")
def large_file(real_data):
    table = pd.read_csv(real_data / "conferences_large.csv.gz")
    return table.rename(columns={"venue": "corpus", "abstract": "text"})


@pytest.fixture(scope="session")
def recent_abstracts(large_file):
    return large_file.query("year >= 2020")


@pytest.fixture(scope="session")
def demo():
    sample = SAMPLES["sotu"]
    return ct.MTM(sample.n_topics, n_jobs=1).fit(ct.prepare(read_sources(sample.sources(), sample.read)))
