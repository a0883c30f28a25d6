"""What a sweep says: means over folds with their standard errors, and a range of K to try."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

_POINT = ["model", "n_topics", "corpus"]


def summarise(points: pd.DataFrame) -> pd.DataFrame:
    """A row per model, n_topics and corpus: the folds finished, and each measure's mean and standard error (_se).

    `ratio` is perplexity over pooled LDA's on the same fold. Pairing removes the differences between folds, so its
    error says whether a model beats LDA where the errors of the perplexities themselves overlap.
    """
    baseline = points.loc[points["model"] == "lda", ["n_topics", "fold", "corpus", "perplexity"]]
    paired = points.merge(baseline.rename(columns={"perplexity": "ratio"}), how="left")
    paired["ratio"] = paired["perplexity"] / paired["ratio"]
    groups = paired.groupby(_POINT, dropna=False, sort=False)
    summary = groups.size().rename("folds").to_frame()
    for measure in ("perplexity", "ratio", "npmi", "umass", "exclusivity"):
        if measure in paired:
            summary[measure] = groups[measure].mean()
            summary[f"{measure}_se"] = groups[measure].sem()
    return summary.reset_index()
