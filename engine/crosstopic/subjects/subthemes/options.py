"""The user's names for sub-themes."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SubthemeOptions:
    """names: the id of a sub-theme's most typical document, with its name. So a name outlasts refits and repairs."""

    names: tuple[tuple[str, str], ...] = ()
