"""The views of a sweep over the number of topics."""

import pandas as pd
import plotly.graph_objects as go

from crosstopic import figures
from crosstopic.evaluation.curves import by_corpus, overall, summarise
from crosstopic.evaluation.verdicts import suggest_topics
from crosstopic.figures.curves import HOW_TO_READ as CURVE_CAPTIONS
from crosstopic.report.views import View


def _curves(points: pd.DataFrame) -> go.Figure:
    suggestion = suggest_topics(points)
    return figures.perplexity_curves(points, band=(suggestion.low, suggestion.high) if suggestion else None)


VIEWS = [
    View(
        "perplexity_curves",
        "Held-out perplexity",
        "sweep",
        "number_of_topics/prediction",
        _curves,
        lambda points: overall(summarise(points)),
        CURVE_CAPTIONS["perplexity_curves"],
    ),
    View(
        "perplexity_ratios",
        "Perplexity relative to pooled LDA",
        "sweep",
        "number_of_topics/prediction",
        lambda points: figures.perplexity_curves(points, relative=True),
        lambda points: overall(summarise(points)),
        CURVE_CAPTIONS["perplexity_ratios"],
        applies=lambda points: set(points["model"]) > {"lda"},
    ),
    View(
        "quality_curves",
        "Coherence and exclusivity",
        "sweep",
        "number_of_topics",
        lambda points: figures.quality_curves(points),
        lambda points: overall(summarise(points)),
        CURVE_CAPTIONS["quality_curves"],
        applies=lambda points: "npmi" in points and set(points["model"]) != {"lda-per-corpus"},
    ),
    View(
        "corpus_perplexity_curves",
        "Perplexity in each corpus",
        "sweep",
        "number_of_topics",
        lambda points: figures.corpus_perplexity_curves(points),
        lambda points: by_corpus(summarise(points)),
        CURVE_CAPTIONS["corpus_perplexity_curves"],
        applies=lambda points: points["corpus"].nunique() > 1,
    ),
]
