import pandas as pd
import pytest

import crosstopic as ct
from crosstopic.subjects.documents.matching import search_hits

TEXTS = ["a neural network learns graphs", "the network is neural and learns", "graphs of harbours and ships"]


@pytest.fixture(scope="module")
def few():
    table = pd.DataFrame(
        {"text": [f"{text} {n}" for n in range(8) for text in TEXTS], "corpus": "one", "title": "Plain"}
    )
    table.loc[2, "title"] = "Tides, Moons: A Survey"
    return ct.MTM(2, n_jobs=1).fit(ct.prepare(table, drop_duplicates=False))


@pytest.mark.parametrize(
    ("query", "first_three"),
    [
        ("Neural Network", [True, False, False]),
        ("neural, network", [True, True, False]),
        ("moons", [False, False, True]),
        ("Tides, Moons: A Survey", [False, False, True]),
    ],
)
def test_a_phrase_stays_whole_and_titles_count(few, query, first_three):
    assert list(search_hits(few, query)[:3] > 0) == first_three


@pytest.mark.parametrize(
    ("query", "says"), [("graphs zzzz", "“zzzz” occurs nowhere"), ("ships harbours", "not in this order")]
)
def test_what_is_not_found_is_named(few, query, says):
    with pytest.raises(ct.CrosstopicError, match=says):
        search_hits(few, query)
