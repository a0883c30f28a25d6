"""Everything that an export draws on."""

from collections.abc import Collection as Group, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pandas as pd

from crosstopic.analysis.effect_options import EffectOptions
from crosstopic.analysis.effects import effects_of
from crosstopic.analysis.labels import topic_labels
from crosstopic.analysis.time.options import TimeOptions
from crosstopic.analysis.time.phrases import occurrences
from crosstopic.analysis.time.timeline import chosen_period
from crosstopic.data.corpus import Collection, Counts
from crosstopic.data.periods import Period
from crosstopic.errors import CrosstopicError
from crosstopic.report.full_text import without_text

if TYPE_CHECKING:
    from crosstopic.analysis.chance import Chance
    from crosstopic.models.apm.model import APM
    from crosstopic.models.mtm.model import MTM

MOST_COPIED = 200_000  # documents


@dataclass(frozen=True, eq=False, repr=False)
class Results:
    """A fitted MTM, with whatever else has been computed.

    graphs: an APM started from the model.
    sweep: the table of `perplexity_curve`.
    chance: how stable the topics are, from other seeds.
    names, notes: the user's words for each topic, by its number.
    hidden: topics to leave out of the report and the figures. The tables keep them.
    collection: what was read, for the account of skipped records.
    settings: the analysis's settings file as JSON values, for the report to quote.
    effects: the columns whose effects are shown.
    time: the period, phrase and corpora of the views over time.
    map: the table of `document_map`, which is otherwise made when first needed.
    """

    model: "MTM"
    graphs: "APM | None" = None
    sweep: pd.DataFrame | None = None
    chance: "Chance | None" = None
    names: Mapping[int, str] = field(default_factory=dict)
    notes: Mapping[int, str] = field(default_factory=dict)
    hidden: Group[int] = frozenset()
    collection: Collection | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    title: str = ""
    effects: EffectOptions = field(default_factory=EffectOptions)
    time: TimeOptions = field(default_factory=TimeOptions)
    map: pd.DataFrame | None = None

    @property
    def counts(self) -> Counts:
        return self.model.counts_

    @property
    def _is_huge(self) -> bool:
        """Whether there is so much text that the exports do not copy it."""
        return len(self.counts.lengths) > MOST_COPIED

    @cached_property
    def labels(self) -> list[str]:
        return topic_labels(self.model, self.names)

    @cached_property
    def topics(self) -> list[int]:
        """The topics to show. Hiding all of them hides none."""
        every = range(len(self.labels))
        return [topic for topic in every if topic not in self.hidden] or list(every)

    @cached_property
    def _effects(self) -> pd.DataFrame | None:
        """None if none were asked for, or they do not suit this fit's documents. The methods text then says why."""
        with suppress(CrosstopicError):
            return effects_of(self.model, self.effects)
        return None

    @property
    def _period(self) -> Period | None:
        """None if the documents do not span two periods."""
        return chosen_period(self.model, self.time.period)

    @property
    def _time_corpora(self) -> list[str]:
        """Empty for all."""
        return [name for name in self.time.corpora if name in self.model.corpora_]

    @cached_property
    def _has_phrase(self) -> bool:
        """Whether one was asked for, and can be counted over time."""
        with suppress(CrosstopicError):
            return bool(self.time.phrase and self._period) and occurrences(self.model, self.time.phrase) is not None
        return False

    @cached_property
    def _documents_without_text(self) -> pd.DataFrame:
        return without_text(self.counts.documents)

    def labelled(self, table: pd.DataFrame) -> pd.DataFrame:
        """The table with each topic's label beside its number."""
        if "topic" not in table or "label" in table:
            return table
        table = table.copy()
        labels = ["All topics" if pd.isna(topic) else self.labels[int(topic)] for topic in table["topic"]]
        table.insert(list(table).index("topic") + 1, "label", labels)
        return table
