"""What a sweep over the number of topics says, for its page and its command."""

import pandas as pd

from crosstopic.evaluation.curves import by_corpus, overall, perplexity_table, summarise
from crosstopic.evaluation.verdicts import against_lda, suggest_topics, verdicts

__all__ = ["against_lda", "perplexity_table", "suggest_topics", "sweep_summaries", "verdicts"]


def sweep_summaries(points: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Means over the folds: for all corpora together, and for each."""
    summary = summarise(points)
    return overall(summary), by_corpus(summary)
