import datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st
from icu4py.messageformat import MessageFormat

from crosstopic.data.dates import PRECISIONS, read_dates
from crosstopic.data.full_text import written_dates


@pytest.mark.parametrize(
    "written",
    [
        "2021-03-14", "2021/3/14", "14/03/2021", "3/14/21", "14.3.2021", "March 14, 2021", "14 Mar 2021", "14-Mar-21",
        "2021-03-14T23:30:00-08:00", "2021-03-14 00:10", "Sun Mar 14 23:30:00 +0000 2021", "3/14/2021 11:30 PM",
        "14. März 2021", "dim. 14 mars 2021", "mar, 14 de marzo de 2021", "14 марта 2021 г.", "2021年3月14日",
        "2021. március 14.", "Sun, 14 Mar 2021 23:30:00 -0800 (PST)", "2021/03/14 2:05:07 p.m. EST", "March 14th, 2021",
        "14/03/2021 23.15.00", "So, 14.03.2021", "20210314T101500Z", "2021 Mar 14", "14MAR2021", "2021. 3. 14.",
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
        ("Mar-21", "2021-03-01", "month"),
        (201709, "2017-09-01", "month"),
        ("2021年3月", "2021-03-01", "month"),
        ("2020 Q3", "2020-07-01", "quarter"),
        ("Q4/2020", "2020-10-01", "quarter"),
        ("1/20/53", "1953-01-20", "day"),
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


LOCALES = ["en", "de", "fr", "es", "pt", "it", "nl", "da", "fi", "pl", "cs", "hr", "hu", "lt", "lv", "ca", "ru", "uk"]
LOCALES += ["el", "tr", "ar_EG", "hi", "zh", "ja", "ko", "vi", "id", "he"]


@pytest.mark.parametrize("locale", LOCALES)
@settings(derandomize=True, database=None, deadline=None, max_examples=5)
@given(st.integers(1800, 2025), st.integers(1, 28), st.sampled_from(["long", "full"]))
def test_a_column_of_dates_in_any_language(locale, year, day, style):
    days = [datetime.datetime(year, month, day, 12) for month in range(1, 13)]
    pattern = MessageFormat(f"{{d,date,{style}}}", locale)
    dates = read_dates(pd.Series([pattern.format({"d": one}) for one in days]))
    assert dates.days.tolist() == [one.date() for one in days]


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from(["2020", "0", "13", "31", "99", "mai", "Q3", "年", "月", "²", *" ./-:,"]), max_size=8))
def test_any_date_is_written_back_as_it_was_read(pieces):
    dates = read_dates(pd.Series(["".join(pieces), "2020 Q3"]))
    again = read_dates(written_dates(dates.days, dates.precision))
    assert (again.days.tolist(), again.precision.tolist()) == (dates.days.tolist(), dates.precision.tolist())
