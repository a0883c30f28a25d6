"""What every model shares: scikit-learn's parameter protocol, checks before a fit, saving and loading."""

import inspect
import os
from typing import Any, Self

from crosstopic.bundle import read_bundle, write_bundle
from crosstopic.corpus import Counts
from crosstopic.errors import CrosstopicError, InputError, SettingError, StoreError, check_integer

MAX_TOPICS = 500


class Estimator:
    """The constructor only stores settings. `fit` sets results, whose names end in an underscore."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        known = self.get_params()
        for name, value in params.items():
            if name not in known:
                raise SettingError(f"{type(self).__name__} has no setting {name!r}. It has {', '.join(known)}.")
            setattr(self, name, value)
        return self

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the settings and results to one file, which `load` reads back."""
        self._check_fitted()
        write_bundle(path, type(self).__name__, {"settings": self.get_params(), "results": self._results()})

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a model that `save` wrote. This runs no code from the file."""
        saved = read_bundle(path, cls.__name__)
        try:
            model = cls(**saved["settings"])
            vars(model).update({name: value for name, value in saved["results"].items() if name.endswith("_")})
        except (AttributeError, KeyError, TypeError) as error:
            raise StoreError(f"{os.path.basename(path)} is damaged. Save the model again.") from error
        return model

    def _results(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name.endswith("_")}

    def _check_fitted(self) -> None:
        if not self._results():
            raise CrosstopicError(f"This {type(self).__name__} is not fitted yet. Call fit(counts) first.")

    def __repr__(self) -> str:
        defaults = inspect.signature(type(self)).parameters
        changed = [f"{k}={v!r}" for k, v in self.get_params().items() if v != defaults[k].default]
        return f"{type(self).__name__}({', '.join(changed)})"


def check_counts(counts: object) -> None:
    if not isinstance(counts, Counts):
        raise InputError(
            f"Expected counts, not a {type(counts).__name__}. Make them with prepare() or Counts.from_matrix()."
        )


def check_fit(counts: Counts, n_topics: int, random_state: int) -> None:
    """Refuse counts and settings that no topic model can be fitted with."""
    check_counts(counts)
    check_integer("The number of topics (n_topics)", n_topics, 1, MAX_TOPICS)
    check_integer("The seed (random_state)", random_state, 0)
    documents = int((counts.lengths > 0).sum())
    if not documents:
        raise InputError("The documents hold no counted words. Lower the minimum count, or add documents.")
    if n_topics > documents:
        raise SettingError(
            f"The number of topics (n_topics) is {n_topics}, but only {documents} documents hold words. "
            f"Choose at most {documents}, or add documents."
        )
