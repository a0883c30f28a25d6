"""Every choice that shapes a result, and the settings file that holds them."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from crosstopic.analysis.chance import ChanceOptions
from crosstopic.analysis.effect_options import EffectOptions
from crosstopic.analysis.time.options import TimeOptions
from crosstopic.data.settings import Setting, check_settings, declared, setting
from crosstopic.errors import SettingError
from crosstopic.evaluation.options import SweepOptions
from crosstopic.models.apm.options import GraphOptions
from crosstopic.models.mtm.history import MAX_REPAIRS, Repair
from crosstopic.models.mtm.options import ModelOptions
from crosstopic.readers import ReadOptions
from crosstopic.store.records import build, dump_record, parse_record
from crosstopic.text import TextOptions


@dataclass(frozen=True)
class Settings:
    """A setting's path names its group and itself, as "text.stop_words" does. The seed is in no group."""

    read: ReadOptions = field(default_factory=ReadOptions)
    text: TextOptions = field(default_factory=TextOptions)
    model: ModelOptions = field(default_factory=ModelOptions)
    graph: GraphOptions = field(default_factory=GraphOptions)
    sweep: SweepOptions = field(default_factory=SweepOptions)
    chance: ChanceOptions = field(default_factory=ChanceOptions)
    seed: int = setting(
        0,
        "Seed",
        "The same seed gives the same topics. Another seed shows how much they depend on chance.",
        low=0,
        high=2**31 - 1,
    )
    repairs: tuple[Repair, ...] = ()
    effects: EffectOptions = field(default_factory=EffectOptions)
    time: TimeOptions = field(default_factory=TimeOptions)

    def __post_init__(self) -> None:
        check_settings(self)
        if len(self.repairs) > MAX_REPAIRS:
            raise SettingError(f"A fit can have {MAX_REPAIRS} repairs. Undo some, or fit again.")

    def at(self, path: str) -> tuple[Setting, Any]:
        """A setting's declaration and its value."""
        group, _, name = path.rpartition(".")
        options = getattr(self, group) if group else self
        return declared(options)[name], getattr(options, name)

    def paths(self, group: str) -> Iterator[str]:
        """The settings of a group that have an effect beside the others."""
        options = getattr(self, group)
        return (f"{group}.{name}" for name, one in declared(options).items() if one.when(options))

    def to_json(self) -> str:
        """The text of a settings file."""
        return dump_record("settings", asdict(self))

    @classmethod
    def from_json(cls, text: str | bytes, name: str = "The settings file") -> Self:
        """Read a settings file. Whatever it leaves out takes its default."""
        try:
            return build(cls, parse_record("settings", text, name), "settings")
        except SettingError as error:
            raise SettingError(f"{name}: {error}") from error
