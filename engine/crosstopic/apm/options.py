"""The settings of a word-graph fit. `APM` documents each of them."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Literal

from crosstopic.errors import SettingError, check_choice, check_integer, check_positive

ALGORITHM_VERSION = 2
"""Part of the cache key. Raise it when the same settings would give another result."""

Objective = Literal["anchored", "published"]


@dataclass(frozen=True)
class GraphOptions:
    n_terms: int = 1000  # twice APM's default: slower, but the graphs hang together better
    objective: Objective = "anchored"
    penalty: float | None = None
    adjust_length: bool = True
    pseudo_counts: float = 0.0
    prior_strength: float | None = None
    doc_topic_prior: float = 1.0

    @property
    def published(self) -> bool:
        return self.objective == "published"

    @property
    def has_length_term(self) -> bool:
        return self.adjust_length and not self.published

    def check(self) -> None:
        """Refuse settings for which the objective has no minimum, or no meaning."""
        check_integer("The vocabulary size (n_terms)", self.n_terms, 2)
        check_choice("objective", self.objective, ["anchored", "published"])
        if self.penalty is not None:
            check_positive("The sparsity (penalty)", self.penalty)
        if self.adjust_length not in (True, False):
            raise SettingError(f"adjust_length must be True or False, not {self.adjust_length!r}.")
        _check_at_least("pseudo_counts (β)", self.pseudo_counts, 0)
        if self.prior_strength is not None:
            _check_at_least("prior_strength (γ)", self.prior_strength, 0)
        _check_at_least("doc_topic_prior (α)", self.doc_topic_prior, 1)


def _check_at_least(name: str, value: object, low: int) -> None:
    if not isinstance(value, Real) or not low <= float(value) < math.inf:
        raise SettingError(f"{name} must be a number of at least {low}, not {value!r}.")
