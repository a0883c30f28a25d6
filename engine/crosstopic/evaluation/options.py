"""What a sweep over the number of topics compares."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from crosstopic.data.settings import check_settings, setting
from crosstopic.errors import SettingError, check_integer
from crosstopic.models.options import ESTIMATORS, MAX_TOPICS

MODEL_NAMES = {
    "mtm": "MTM",
    "mtm-bg": "MTM + background topic",
    "lda": "Pooled LDA",
    "lda-per-corpus": "LDA per corpus",
    "mtm-no-edges": "MTM without edges",
}
DEFAULT_MODELS = ("mtm", "mtm-bg", "lda", "lda-per-corpus")
_MEASURES = {"completion": "Document completion (recommended)", "bound": "Variational bound (the paper's)"}


@dataclass(frozen=True)
class SweepOptions:
    """The defaults are for a first look. The variational estimator with the bound is the paper's protocol."""

    n_topics: tuple[int, ...] = setting(
        (3, 5, 10, 15, 20, 30),
        "Numbers of topics to try",
        "Such as 5, 10, 20 or 4-8. Add numbers at any time: those already done are not fitted again.",
    )
    folds: int = setting(
        3, "Folds", "The documents are dealt into this many parts, each held out in turn. The paper uses 5.", low=2
    )
    models: tuple[str, ...] = setting(DEFAULT_MODELS, "Models", choices=MODEL_NAMES)
    measure: str = setting(
        "completion",
        "Measure",
        "Completion predicts half of each held-out document from the other half.",
        choices=_MEASURES,
    )
    estimator: str | None = setting(
        None,
        "Estimator",
        "For MTM and LDA alike. The variational one, with the bound, repeats the paper's experiment.",
        choices=ESTIMATORS,
        unset="The same as the fit's",
    )

    def __post_init__(self) -> None:
        n_topics = _listed("n_topics", self.n_topics)
        for value in n_topics:
            check_integer("Each number of topics (n_topics)", value, 1, MAX_TOPICS)
        object.__setattr__(self, "n_topics", tuple(sorted({int(value) for value in n_topics})))
        object.__setattr__(self, "models", _listed("models", self.models))
        check_settings(self)
        object.__setattr__(self, "models", tuple(model for model in MODEL_NAMES if model in self.models))
        object.__setattr__(self, "folds", int(self.folds))


def parse_topic_numbers(text: str) -> tuple[int, ...]:
    """The numbers in text such as "3, 5, 10" or "4-8 12"."""
    numbers: list[int] = []
    for part in text.replace(",", " ").replace(";", " ").replace("–", "-").split():
        ends = part.split("-")
        if len(ends) > 2 or not all(end.isdecimal() and len(end) < 10 and 1 <= int(end) <= MAX_TOPICS for end in ends):
            raise SettingError(
                f"{part!r} is not a number of topics. Give whole numbers from 1 to {MAX_TOPICS}, such as 3,5,10 or 4-8."
            )
        numbers.extend(range(min(map(int, ends)), max(map(int, ends)) + 1))
    return tuple(numbers)


def _listed(name: str, values: Any) -> list[Any]:
    listed = [values] if isinstance(values, str) or not isinstance(values, Iterable) else list(values)
    if not listed:
        raise SettingError(f"The sweep's {name} is empty. Give at least one.")
    return listed
