"""The settings of the stability check."""

from dataclasses import dataclass

from crosstopic.data.settings import check_settings, setting


@dataclass(frozen=True)
class StabilityOptions:
    n_seeds: int = setting(3, "Number of other seeds", low=1, high=99)

    def __post_init__(self) -> None:
        check_settings(self)
