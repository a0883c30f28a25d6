"""Check what is handed to `prepare`."""

import pandas as pd

from crosstopic.data.corpus import Collection
from crosstopic.errors import InputError
from crosstopic.text.options import MAX_CORPORA


class TooManyCorpora(InputError):
    """The corpus labels do not group the documents. Keeping the largest few is one cure."""


def as_documents(collection: Collection | pd.DataFrame) -> pd.DataFrame:
    """A table that starts with id, corpus and text, all strings."""
    table = collection.documents if isinstance(collection, Collection) else collection
    if not isinstance(table, pd.DataFrame):
        raise InputError("prepare takes what read returned, or a DataFrame with corpus and text columns.")
    for name in ("corpus", "text"):
        if list(table.columns).count(name) != 1:
            raise InputError(f"The table needs one column named {name!r}. Its columns are {list(table.columns)}.")
    if table.empty:
        raise InputError("The table has no rows. Add documents.")
    if table["corpus"].isna().any():
        row = table.index[table["corpus"].isna()][0]
        raise InputError(f"Row {row} has no corpus. Fill it in, or leave the row out.")
    ids = table["id"] if "id" in table else table.index.to_flat_index()
    if not ids.is_unique or ids.hasnans:
        if "id" in table:
            raise InputError("The id column has blanks or repeats. Give each row its own id, or rename the column.")
        ids = pd.RangeIndex(len(table))
    first = {
        "id": [str(value) for value in ids.tolist()],
        "corpus": [str(value) for value in table["corpus"].tolist()],
        "text": table["text"].astype(str).fillna("").array,
    }
    rest = table.drop(columns=list(first), errors="ignore").reset_index(drop=True)
    return pd.concat([pd.DataFrame(first), rest], axis=1)


def check_corpora(labels: pd.Series) -> None:
    """Refuse labels that are too many to compare, or that name documents rather than groups of them."""
    corpora = labels.nunique()
    if corpora > MAX_CORPORA:
        problem = f"There are {corpora:,} corpora, and at most {MAX_CORPORA} can be compared."
    elif corpora >= 10 and len(labels) < 1.5 * corpora:
        problem = f"There are {corpora} corpora for {len(labels)} documents, so most hold a single one."
    else:
        return
    raise TooManyCorpora(f"{problem} Take the corpus from another column, merge corpora, or keep the largest few.")
