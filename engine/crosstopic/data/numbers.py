"""A column of numbers as people write them: 8,773, $54,693, 87.7%, "5+", dates, and scales with labelled ends."""

import re

import numpy as np
import pandas as pd

from crosstopic.data.dates import read_dates

_MISSING = {"", "na", "n/a", "nan", "null", ".", "-", "#n/a"}
_MOSTLY = 0.9  # of the cells must be numbers. The others, such as "Refused", are then missing
_SIGNS = r"[$€£¥₹%<>≤≥~+]|\b(?:usd|eur|gbp|chf)\b|\b(?:or|and) (?:more|over|above|older|less|fewer|under|younger)$"
_SIGNS += r"|^(?:over|under|more than|less than)\b"
_GROUPING = r"(?<=\d)[\s'’](?=\d{3}\b)"
_LABELLED = re.compile(r"(-?\d+)\W+[^\W\d].*|[^\W\d].*?\W+?\(?(-?\d+)\)?")
_LOW_END = re.compile(r"\b(?:not|no|never|none|least|worst|poor|low|left|liberal|dis\w+|un\w+)\b")


def as_text(column: pd.Series) -> pd.Series:
    """Without surrounding spaces or a float's .0. Blanks and the usual marks for them are missing."""
    text = column.astype("string").str.strip().str.replace(r"^(-?\d+)\.0$", r"\1", regex=True)
    return text.mask(text.str.lower().isin(_MISSING))


def as_numbers(text: pd.Series) -> tuple[pd.Series, str] | None:
    """The floats that `as_text` stands for, and their unit if that is not obvious. None if they are not numbers."""
    places, distinct = pd.factorize(text)
    written, times = (
        pd.Series(distinct, dtype="str").str.lower(),
        np.bincount(places + 1, minlength=len(distinct) + 1)[1:],
    )
    values, unit = _with_scale_ends(written, _plain(written)), ""
    if times[values.notna()].sum() < _MOSTLY * times.sum():
        has_year = written.str.contains(r"\d{4}|\d[/.-]\w+[/.-]\d\d$")
        if times[has_year].sum() < _MOSTLY * times.sum():
            return None
        days = read_dates(written.where(has_year, "")).days
        values, unit = pd.Series(1970 + (days - np.datetime64(0, "D")) / np.timedelta64(1, "D") / 365.2425), "year"
    if values.nunique() <= 2 or times[values.notna()].sum() < _MOSTLY * times.sum():
        return None
    return pd.Series(np.append(values, np.nan)[places], text.index), unit


def _plain(written: pd.Series) -> pd.Series:
    """The whole column decides whether a comma groups thousands or marks decimals."""
    bare = written.str.replace("−", "-").str.replace(_SIGNS, "", regex=True).str.strip()
    bare = bare.map(lambda cell: re.sub(_GROUPING, "", cell)).astype("str")
    digits = bare[bare.str.fullmatch(r"-?[\d.,]+")]
    grouped = digits.str.fullmatch(r"-?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")
    if (digits.str.contains(",") & ~grouped).any() or digits.str.fullmatch(r"-?\d{1,3}(?:\.\d{3}){2,}").any():
        bare = bare.where(~bare.str.fullmatch(r"-?[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?"), bare.str.replace(".", ""))
        bare = bare.str.replace(",", ".")
    values = pd.to_numeric(bare.str.replace(",", ""), errors="coerce").astype(float)
    return values.where(np.isfinite(values))


def _with_scale_ends(written: pd.Series, values: pd.Series) -> pd.Series:
    """Labels such as "1 Strongly disagree" that continue a run of whole numbers. "99 Refused" does not."""
    known = values.dropna()
    if known.empty or (known % 1).any() or known.max() - known.min() > 10:
        return values
    labels, values = written[values.isna()], values.copy()
    for place, label in labels.items():
        if found := _LABELLED.fullmatch(label):
            code = float(found[1] or found[2])
            values[place] = code if known.min() - 1 <= code <= known.max() + 1 else np.nan
    # With no number at all, one of two labels must plainly be the low end, and the other its opposite.
    is_low = labels.map(lambda label: bool(_LOW_END.search(label)))
    if len(labels) == 2 and values[labels.index].isna().all() and is_low.sum() == 1 and known.min() in (1, 2):
        values[labels.index] = np.where(is_low, known.min() - 1, known.max() + 1)
    return values
