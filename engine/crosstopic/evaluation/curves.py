"""What a sweep says: means over folds, with their standard errors."""

import pandas as pd

from crosstopic.evaluation.options import MODEL_NAMES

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


def overall(summary: pd.DataFrame) -> pd.DataFrame:
    """The rows for all corpora together."""
    return summary[summary["corpus"].isna()].drop(columns="corpus").reset_index(drop=True)


def by_corpus(summary: pd.DataFrame) -> pd.DataFrame:
    """The rows for single corpora."""
    columns = [*_POINT, "folds", "perplexity", "perplexity_se", "ratio", "ratio_se"]
    return summary.loc[summary["corpus"].notna(), columns].reset_index(drop=True)


def perplexity_table(points: pd.DataFrame) -> pd.DataFrame:
    """For reading: a row per K and a column per model, with cells such as "1,151 ± 4"."""
    rows = overall(summarise(points))
    digits = 0 if rows["perplexity"].min() >= 500 else 1
    pairs = zip(rows["perplexity"], rows["perplexity_se"], strict=True)
    rows["cell"] = [f"{mean:,.{digits}f} ± {error:,.{digits}f}".removesuffix(" ± nan") for mean, error in pairs]
    table = rows.pivot(index="n_topics", columns="model", values="cell")[rows["model"].unique()]
    return table.rename(columns=MODEL_NAMES).rename_axis(index="K", columns=None).reset_index().fillna("")
