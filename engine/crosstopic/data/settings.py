"""A setting is declared once, as a field of its group. Its check, its control and its name in notices all follow."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import Any, get_args, get_origin, get_type_hints

from crosstopic.errors import SettingError, check_choice, check_integer, check_number


@dataclass(frozen=True)
class Setting:
    """What the user is told about a setting, and what it may be.

    low, high: the bounds of a number. `above` is a lower bound that the number may not equal.
    choices: each allowed value, with its label.
    unset: what None stands for.
    when: given the whole group, whether the setting has any effect.
    """

    label: str
    help: str = ""
    low: float | None = None
    above: float | None = None
    high: float | None = None
    step: float | None = None
    choices: Mapping[Any, str] = field(default_factory=dict)
    unset: str = ""
    when: Callable[[Any], bool] = lambda options: True
    # These come from the field.
    name: str = ""
    kind: type = object
    default: Any = None

    def check(self, value: Any) -> None:
        if value is None and self.default is None:
            return
        name = f"The {self.label[0].lower()}{self.label[1:]} ({self.name})"
        if self.choices:
            for chosen in value if self.kind is tuple else [value]:
                check_choice(name, chosen, list(self.choices))
        elif self.kind is int:
            check_integer(name, value, int(self.low or 0), None if self.high is None else int(self.high))
        elif self.kind is float:
            check_number(name, value, self.low, self.above, self.high)
        elif self.kind is bool and value not in (True, False):
            raise SettingError(f"{self.name} must be True or False, not {value!r}.")

    def describe(self, value: Any) -> str:
        """A value as a user would say it."""
        if value is None:
            return self.unset.lower()
        if isinstance(value, bool):
            return "on" if value else "off"
        return self.choices.get(value, str(value))


def setting(default: Any, label: str, help: str = "", **details: Any) -> Any:
    """A dataclass field that declares a setting. `details` are those of `Setting`."""
    return field(default=default, metadata={"setting": Setting(label, help, **details)})


def declared(options: Any) -> dict[str, Setting]:
    """The settings of a group of options, in the order of its fields."""
    return _declared(options.__class__)


@cache
def _declared(group: type) -> dict[str, Setting]:
    hints, found = get_type_hints(group), {}
    for part in fields(group):
        if "setting" in part.metadata:
            hint = hints[part.name]
            kind = tuple if get_origin(hint) is tuple else next(iter(get_args(hint)), hint)  # int, of `int | None`
            found[part.name] = replace(part.metadata["setting"], name=part.name, kind=kind, default=part.default)
    return found


def check_settings(options: Any) -> None:
    for name, declaration in declared(options).items():
        declaration.check(getattr(options, name))


def without_idle(options: Any) -> Any:
    """The options, with those that have no effect beside the others back at their defaults."""
    idle = {name: one.default for name, one in declared(options).items() if not one.when(options)}
    return replace(options, **idle)
