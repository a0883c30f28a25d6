"""Columns of numbers as people write them."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from crosstopic.data.numbers import as_numbers, as_text
from crosstopic.readers.statistics import read_spss


def numbers(cells):
    found = as_numbers(as_text(pd.Series(cells)))
    return found and found[0].tolist()


@pytest.mark.parametrize(
    ("cells", "meant"),
    [
        (["8,773", "12", "1,200,000"], [8773, 12, 1200000]),
        (["$54,693", "$900", "-$5.50"], [54693, 900, -5.5]),
        (["87.7%", "3 %", "100%"], [87.7, 3, 100]),
        (["87,7", "3,125", "1.200,5"], [87.7, 3.125, 1200.5]),
        (["8 773", "1'200", "−4"], [8773, 1200, -4]),
        (["1", "2", "5+", "N/A"], [1, 2, 5, np.nan]),
        (["1 Strongly disagree", "2", "3", "4", "5 - Strongly agree"], [1, 2, 3, 4, 5]),
        (["Extremely liberal", "2", "3", "4", "5", "6", "Extremely conservative"], [1, 2, 3, 4, 5, 6, 7]),
        (["1", "2", "3"] * 4 + ["99 Refused"], [1, 2, 3] * 4 + [np.nan]),
        (["2020-01-01", "2020-07-02", "2022-01-01"], [2020, 2020.5, 2022]),
    ],
)
def test_a_column_gives_the_numbers_that_were_meant(cells, meant):
    np.testing.assert_allclose(numbers(cells), meant, atol=0.005)


@pytest.mark.parametrize(
    "cells", [["red", "green", "blue"], ["0", "1", "1"], ["18-24", "25-34", "35-44"], ["A1", "B2", "C3"]]
)
def test_categories_stay_categories(cells):
    assert numbers(cells) is None


def test_an_spss_scale_with_labelled_ends_is_a_scale(tmp_path):
    frame = pd.DataFrame({"trust": [1.0, 2, 3, 4, 5, 6, 7], "sex": [1.0, 2, 1, 2, 1, 2, 1]})
    labels = {"trust": {1: "Hardly", 7: "Fully"}, "sex": {1: "Male", 2: "Female"}}
    pyreadstat.write_sav(frame, tmp_path / "survey.sav", variable_value_labels=labels)
    table = read_spss((tmp_path / "survey.sav").read_bytes()).columns
    assert numbers(table["trust"]) == [1, 2, 3, 4, 5, 6, 7]
    assert set(table["sex"]) == {"Male", "Female"}
