import numpy as np
import pandas as pd
import pytest

from crosstopic.data.dates import PRECISIONS, read_dates


@pytest.mark.parametrize(
    "written",
    [
        "2021-03-14", "2021/3/14", "14/03/2021", "3/14/21", "14.3.2021", "March 14, 2021", "14 Mar 2021", "14-Mar-21",
        "2021-03-14T23:30:00-08:00", "2021-03-14 00:10", "Sun Mar 14 23:30:00 +0000 2021", "3/14/2021 11:30 PM",
        20210314, 44269, "44269.5", 1615723200, "1615723200000", pd.Timestamp("2021-03-14 23:30", tz="US/Pacific"),
    ],
)  # fmt: skip
def test_a_day_in_any_spelling(written):
    dates = read_dates(pd.Series([written, None]))
    assert (list(map(str, dates.days)), dates.precision[0], dates.note) == (["2021-03-14", "NaT"], 0, "")


@pytest.mark.parametrize(
    ("written", "day", "precision"),
    [
        (2021, "2021-01-01", "year"),
        ("2021.0", "2021-01-01", "year"),
        ("Spring 2021", "2021-01-01", "year"),
        ("2021-03", "2021-03-01", "month"),
        ("Mar 2021", "2021-03-01", "month"),
        ("2021 Mar", "2021-03-01", "month"),
        ("03/2021", "2021-03-01", "month"),
    ],
)
def test_a_month_or_a_year_is_known_to_be_no_more(written, day, precision):
    dates = read_dates(pd.Series([written]))
    assert (str(dates.days[0]), PRECISIONS[dates.precision[0]]) == (day, precision)


def test_what_is_no_date_gets_none():
    assert np.isnat(read_dates(pd.Series(["", "n.d.", "7", "March", "12:30", "123456", "20211399"])).days).all()


def test_one_reading_of_day_and_month_serves_the_whole_column_and_a_guess_is_stated():
    assert (
        str(read_dates(pd.Series(["01/02/2021", "13/02/2021", "2021-01-02"])).days[[0, 2]])
        == "['2021-02-01' '2021-01-02']"
    )
    unclear = read_dates(pd.Series(["01/02/2021", "03/04/2021"]))
    assert (str(unclear.days[0]), "01/02/2021 was read with the month first" in unclear.note) == ("2021-01-02", True)
