"""A project's fits: listing them, and saying how one differs from the draft."""

from dataclasses import dataclass, replace
from typing import Any

from crosstopic.data.settings import Setting, declared
from crosstopic.errors import counted
from crosstopic.models.options import METHODS
from crosstopic.store import Project, Store
from crosstopic.workflow.settings import Settings
from crosstopic.workflow.study import Study

_MOST_NAMED = 4


@dataclass(frozen=True)
class ListedFit:
    id: str
    name: str
    created: float
    named_topics: int
    study: Study

    @property
    def title(self) -> str:
        return self.name or describe_model(self.study.settings)


def listed_fits(store: Store, project: Project) -> list[ListedFit]:
    """The newest first."""
    fits = []
    for fit, entry in project.record()["fits"].items():
        named = sum(bool(note.get("name")) for note in entry["topics"].values())
        study = Study.from_snapshot(store, project, entry["study"])
        fits.append(ListedFit(fit, entry["name"], entry["created"], named, study))
    return sorted(fits, key=lambda fit: -fit.created)


def fit_in_hand(project: Project) -> str | None:
    """The fit to show where an address names none: the last asked for, or else the newest."""
    record = project.record()
    fits = record["fits"]
    if record.get("last_fit") in fits:
        return record["last_fit"]
    return max(fits, key=lambda fit: fits[fit]["created"], default=None)


def describe_model(settings: Settings, with_topics: bool = True) -> str:
    """The number of topics, then the settings that differ from the defaults."""
    size = _topics_after_repairs(settings)
    parts = [counted(size, "topic")] * with_topics
    for path in [*settings.paths("model"), "seed"]:
        setting, value = settings.at(path)
        if value != setting.default and setting.name != "n_topics" and setting.kind is not tuple:
            parts.append(f"{setting.label[0].lower()}{setting.label[1:]}: {setting.describe(value)}")
    if repairs := settings.repairs:
        parts.append(f"{counted(len(repairs), 'repair')}, last: {repairs[-1].describe()}")
    return ", ".join(parts)


def _topics_after_repairs(settings: Settings) -> int:
    """Without the background topics, which are numbered after the others."""
    size = settings.model.n_topics
    for repair in settings.repairs:
        taken = sum(topic < size for topic in set(repair.topics))
        size += {"merge": 1, "split": 2, "seed": 1}.get(repair.kind, 0) - taken
    return size


def fitted_again(fit: Study, draft: Study) -> Study:
    """The draft, by the newest method. Its model is the draft's for the fit in hand, and an earlier fit's own."""
    if fit.fit_id != fit_in_hand(fit.project):
        draft = replace(draft, settings=replace(draft.settings, model=fit.settings.model, seed=fit.settings.seed))
    return draft.afresh()


def changes_since(fit: Study, draft: Study) -> list[str]:
    """How the draft's files, reading and preparing differ from those of a fit, and if they do, its model too."""
    added = [file.name for file in draft.files if file not in fit.files]
    removed = [file.name for file in fit.files if file not in draft.files]
    changes = _list_changes("Files", added, removed)
    changes += _group_changes(fit.settings.read, draft.settings.read) + _group_changes(
        fit.settings.text, draft.settings.text
    )
    if changes:  # trying other models is how the page is used, and needs no notice by itself
        changes += _group_changes(fit.settings.model, draft.settings.model) + _group_changes(
            fit.settings, draft.settings
        )
    return changes


def _group_changes(before: Any, after: Any) -> list[str]:
    settings = declared(after).items()
    return [
        line for name, one in settings for line in _setting_changes(one, getattr(before, name), getattr(after, name))
    ]


def newer_methods(fit: Study) -> list[str]:
    """What each method since the fit's own does better."""
    return [gain for method, gain in METHODS.items() if method > fit.settings.model.method]


def _setting_changes(setting: Setting, before: Any, after: Any) -> list[str]:
    if before == after:
        return []
    if setting.kind is not tuple:
        return [f"{setting.label}: {setting.describe(after)}, was {setting.describe(before)}"]
    old, new = ([entry if isinstance(entry, str) else " as ".join(entry) for entry in side] for side in (before, after))
    return _list_changes(setting.label, sorted(set(new) - set(old)), sorted(set(old) - set(new)))


def _list_changes(label: str, added: list[str], removed: list[str]) -> list[str]:
    parts = []
    for verb, names in (("added", added), ("removed", removed)):
        if names:
            more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
            parts.append(f"{verb} {', '.join(names[:_MOST_NAMED])}{more}")
    return [f"{label}: {' and '.join(parts)}"] if parts else []
