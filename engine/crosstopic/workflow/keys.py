"""Where each result of a study lies in the cache.

A new result's key is a hash of all that it depends on. Once a project has listed the result, the listed key is used,
so that no later change in how keys are made can hide it.
"""

import json
from collections.abc import Iterator
from dataclasses import asdict
from functools import lru_cache
from typing import Any

import crosstopic
from crosstopic.store import StoredFile
from crosstopic.store.cache import digest
from crosstopic.store.records import build
from crosstopic.workflow.settings import Settings
from crosstopic.workflow.steps import STEPS

Listed = list[dict[str, Any]]
"""The `results` of a project's record."""


def step_keys(origin: str, files: tuple[StoredFile, ...], settings: Settings, listed: Listed) -> dict[str, str]:
    """The key of each step, and under "files" that of the first step's input."""
    keys = {"files": digest(origin, [asdict(file) for file in files])}
    for name, step in STEPS.items():
        parent, inputs = keys[step.parent or "files"], step.inputs(settings)
        known = (key for key, theirs in listed_results(listed, name, parent) if step.inputs(theirs) == inputs)
        keys[name] = next(known, None) or digest(name, parent, step.version, crosstopic.__version__, inputs)
    return keys


def listed_results(listed: Listed, step: str, parent: str) -> Iterator[tuple[str, Settings]]:
    """The key and settings of each result that the step has made from this parent, newest first."""
    for result in reversed(listed):
        if result["step"] == step and result["parent"] == parent:
            yield result["key"], _settings(json.dumps(result["settings"]))


def with_result(listed: Listed, step: str, keys: dict[str, str], settings: Settings) -> Listed:
    """The list with this result as its newest."""
    used = {name: value for name, value in asdict(settings).items() if name in STEPS[step].uses}
    result = {"step": step, "key": keys[step], "parent": keys[STEPS[step].parent or "files"], "settings": used}
    known = next((other for other in listed if other["key"] == keys[step]), result)
    return [*(other for other in listed if other is not known), known]


@lru_cache(maxsize=1000)
def _settings(text: str) -> Settings:
    """Remembered, since every page asks for the keys of its project many times."""
    return build(Settings, json.loads(text), "settings")
