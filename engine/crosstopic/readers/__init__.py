"""Files -> Collection."""

from pathlib import Path
from typing import Any

import pandas as pd

from crosstopic.corpus import Collection


def read(paths: Any, text: str | None = None, corpus: str | None = None) -> Collection:
    """Read one CSV file."""
    table = pd.read_csv(paths, dtype=str, keep_default_na=False)
    text = text or max(table, key=lambda name: table[name].str.len().mean())
    table = table.rename(columns={text: "text", corpus or table.columns[0]: "corpus"})
    table["source"] = Path(paths).name
    table["id"] = [f"{Path(paths).name}:{row + 1}" for row in range(len(table))]
    if "year" in table:
        table["year"] = pd.to_numeric(table["year"], errors="coerce").astype("Int64")
    first = ["id", "corpus", "text"]
    table = table[first + [name for name in table if name not in first]]
    blank = table["text"].str.strip() == ""
    skipped = pd.DataFrame({"source": Path(paths).name, "record": table.index[blank] + 1, "reason": "no text"})
    return Collection(table[~blank].reset_index(drop=True), skipped)
