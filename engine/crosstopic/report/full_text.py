"""Leave the full text, which is often licensed, out of what is shared."""

import pandas as pd

_LONGEST_METADATA = 300


def without_text(documents: pd.DataFrame) -> pd.DataFrame:
    """The documents with their text blank. So are copies of it in other columns, and cells as long as an abstract."""
    if "text" not in documents:
        return documents
    kept = documents.copy()
    for name in documents.columns.difference(["id", "corpus"]):
        if pd.api.types.is_string_dtype(documents[name].dtype):
            cells = documents[name].astype("str")
            kept[name] = cells.mask((cells.str.len() > _LONGEST_METADATA) | (cells == documents["text"]), "")
    return kept
