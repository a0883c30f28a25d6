"""The views of what a column changes."""

import numpy as np
import pandas as pd

from crosstopic import figures
from crosstopic.analysis import effects
from crosstopic.figures.effects import MOST_PANELS, predicted_shares
from crosstopic.report.captions import HOW_TO_READ
from crosstopic.report.views import Subject, View


def _effects(subject: Subject) -> pd.DataFrame:
    """The chosen effect comes first if it would otherwise not be drawn."""
    table = subject.shown(effects.effects_of(subject.model, subject.results.effects))
    chosen = np.array([effect == subject.effect for effect in zip(table["covariate"], table["change"], strict=True)])
    is_drawn = chosen.argmax() < MOST_PANELS * len(subject.results.topics)
    return table if is_drawn else pd.concat([table[chosen], table[~chosen]])


def _effects_reading(subject: Subject) -> str:
    n = len(_effects(subject)) // len(subject.results.topics)
    return HOW_TO_READ["covariate_effects"] + f" Of {n} effects, {MOST_PANELS} are drawn." * (n > MOST_PANELS)


def _predicted(subject: Subject) -> pd.DataFrame:
    covariate = (
        subject.effect[0]
        if subject.effect
        else _effects(subject)["covariate"].iloc[-1 if subject.results.effects.interactions else 0]
    )
    return effects.predicted_shares(subject.model, subject.results.effects, covariate, subject.of_topic[1])


VIEWS = [
    View(
        "covariate_effects",
        "What a column changes",
        "all",
        "effects",
        lambda on: figures.covariate_effects(_effects(on), on.results.labels),
        _effects,
        _effects_reading,
        applies=lambda on: on.results._effects is not None,
    ),
    View(
        "predicted_shares",
        "Predicted share",
        "topic",
        "effects/predicted",
        lambda on: predicted_shares(_predicted(on)),
        _predicted,
        HOW_TO_READ["predicted_shares"],
        applies=lambda on: on.results._effects is not None,
    ),
]
