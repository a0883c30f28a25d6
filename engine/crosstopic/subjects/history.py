"""How one choice of files and settings differs from another, and the steps that carry a fit's topics between them."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from crosstopic.data.settings import Setting, declared
from crosstopic.errors import InputError, SettingError, listing
from crosstopic.models.mtm.history import Repair
from crosstopic.subjects.settings import Settings

_MOST_NAMED = 4
_CARRIED_GROUPS = ("read", "text", "model")


def can_carry_on(old: Settings, new: Settings) -> bool:
    """Another number of topics, another seed or another use of meaning asks for other topics."""
    first, second = ((one.model.n_topics, one.model.n_background, one.seed, one.meaning) for one in (old, new))
    return first == second


def with_step(kind: str, old: Settings, new: Settings, old_files: Sequence[str], files: Sequence[str]) -> Settings:
    """The new settings with the old history, and one more step that leads from the one to the other."""
    before = tuple(
        (f"{group}.{name}", json.dumps(value))
        for group in _CARRIED_GROUPS
        for name, value in asdict(getattr(old, group)).items()
        if value != getattr(getattr(new, group), name)
    )
    changes = list_changes("Files", sorted({*files} - {*old_files}), sorted({*old_files} - {*files})) + setting_changes(
        old, new
    )
    step = Repair(kind, files=tuple(old_files), before=before, changes=tuple(changes))
    return replace(new, repairs=(*old.repairs, step))


def before_last_step(settings: Settings) -> Settings:
    groups: dict[str, Any] = {"repairs": settings.repairs[:-1]}
    for path, value in settings.repairs[-1].before:
        group, _, name = path.partition(".")
        try:
            groups.setdefault(group, {})[name] = json.loads(value)
        except (ValueError, TypeError) as error:
            raise SettingError(f"The earlier value of {path} is damaged. Get a fresh copy of the settings.") from error
    return settings.changed(**groups)


def check_replay(step: Repair, files: Sequence[str]) -> None:
    if missing := [name for name in step.files if name not in files] or ["the files of that time"] * (not step.files):
        raise InputError(
            f"The settings say that you {step.describe()}. To replay that takes {listing(missing[:_MOST_NAMED])}. "
            "Give those too, or delete the repairs from the settings file."
        )


def setting_changes(old: Settings, new: Settings, groups: Sequence[str] = _CARRIED_GROUPS) -> list[str]:
    """A sentence for each. The group "" holds the seed."""
    return [line for group in groups for line in _changes(getattr(old, group, old), getattr(new, group, new))]


def _changes(before: Any, after: Any) -> list[str]:
    settings = declared(after).items()
    return [
        line for name, one in settings for line in _setting_changes(one, getattr(before, name), getattr(after, name))
    ]


def _setting_changes(setting: Setting, before: Any, after: Any) -> list[str]:
    if before == after:
        return []
    if setting.kind is not tuple:
        return [f"{setting.label}: {setting.describe(after)}, was {setting.describe(before)}"]
    old, new = ([entry if isinstance(entry, str) else " to ".join(entry) for entry in side] for side in (before, after))
    verbs = ("added", "removed") if isinstance((before or after)[0], str) else ("", "no longer")
    return list_changes(setting.label, sorted(set(new) - set(old)), sorted(set(old) - set(new)), verbs)


def list_changes(
    label: str, added: list[str], removed: list[str], verbs: Sequence[str] = ("added", "removed")
) -> list[str]:
    parts = []
    for verb, names in zip(verbs, (added, removed), strict=True):
        if names:
            more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
            parts.append(f"{verb} {', '.join(names[:_MOST_NAMED])}{more}".lstrip())
    return [f"{label}: {' and '.join(parts)}"] if parts else []
