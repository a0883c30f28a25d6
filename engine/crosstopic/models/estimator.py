"""What every model shares: scikit-learn's protocol, checks before a fit, saving and loading."""

import inspect
from collections.abc import Iterable
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn import exceptions
from sklearn.base import BaseEstimator
from sklearn.utils import Tags, TransformerTags
from sklearn.utils.metadata_routing import UNUSED

from crosstopic.data.corpus import Counts
from crosstopic.errors import CrosstopicError, Damaged, InputError, SettingError, check_integer
from crosstopic.models.options import MAX_TOPICS
from crosstopic.storage import migrate
from crosstopic.storage.bundle import PathOrFile, file_name, read_bundle, write_bundle

ONLY_CORPUS = "All documents"

Documents: TypeAlias = Counts | sparse.spmatrix | sparse.sparray | np.ndarray | pd.DataFrame
"""What a model takes: `Counts`, or a bare (documents, terms) matrix of counts."""

Labels = Iterable[Any] | None


class NotFittedError(CrosstopicError, exceptions.NotFittedError):
    """Both ours and scikit-learn's, so that either can be caught."""


class Estimator(BaseEstimator):
    """The constructor only stores settings. `fit` sets results, whose names end in an underscore."""

    # scikit-learn takes any argument but X and y for metadata, and ours has always been called `counts`.
    __metadata_request__fit: ClassVar = {"counts": UNUSED}
    __metadata_request__transform: ClassVar = {"counts": UNUSED}
    __metadata_request__score: ClassVar = {"counts": UNUSED}

    vocabulary_: list[str]
    doc_topics_: np.ndarray

    def set_params(self, **params: Any) -> Self:
        known = self.get_params()
        for name in params:
            if name not in known:
                raise SettingError(f"{type(self).__name__} has no setting {name!r}. It has {', '.join(known)}.")
        return super().set_params(**params)

    def fit_transform(self, counts: Documents, y: Any = None, *, corpus: Labels = None, **more: Any) -> np.ndarray:
        """Fit, then give the (documents, topics) weights as `transform` would, so that new documents compare."""
        corpus = None if corpus is None else list(corpus)
        return self.fit(counts, y, corpus=corpus, **more).transform(counts, corpus=corpus)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """The names of the columns of `transform`."""
        self.check_fitted()
        return np.array([f"topic_{topic}" for topic in range(self.doc_topics_.shape[1])], dtype=object)

    @property
    def n_features_in_(self) -> int:
        return len(self.vocabulary_)

    def save(self, path: PathOrFile) -> None:
        """Write the settings and results to one file, which `load` reads back."""
        write_bundle(path, type(self).__name__, self.saved())

    def saved(self) -> dict[str, Any]:
        """The settings and results, as values that a bundle can hold."""
        self.check_fitted()
        return {"settings": self.get_params(), "results": self._results()}

    @classmethod
    def load(cls, path: PathOrFile) -> Self:
        """Read a model that `save` wrote. This runs no code from the file."""
        saved = read_bundle(path, cls.__name__)
        try:
            return cls.from_saved(migrate.saved_model(cls.__name__, saved))
        except (AttributeError, KeyError, TypeError) as error:
            raise Damaged(f"{file_name(path)} is damaged. Save the model again.") from error

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        model = cls(**saved["settings"])
        model.__dict__.update({name: value for name, value in saved["results"].items() if name.endswith("_")})
        return model

    def __repr__(self, N_CHAR_MAX: int = 700) -> str:
        defaults = inspect.signature(type(self)).parameters
        settings = {name: getattr(self, name) for name in defaults}  # in their own order, which scikit-learn would sort
        changed = [f"{name}={value!r}" for name, value in settings.items() if value != defaults[name].default]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags = TransformerTags(preserves_dtype=[])
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags

    def _new_counts(self, counts: Documents, corpus: Labels) -> Counts:
        """New documents. The columns of a bare matrix are those that the model was fitted to."""
        self.check_fitted()
        if not isinstance(counts, Counts) and not hasattr(self, "vocabulary_"):
            raise InputError("This saved model does not list its columns. Name them with Counts.from_matrix().")
        return as_counts(counts, corpus, getattr(self, "vocabulary_", None))

    def _results(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name.endswith("_")}

    def check_fitted(self) -> None:
        if not self._results():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit(counts) first.")

    def check_topic(self, topic: int) -> None:
        self.check_fitted()
        check_integer("topic", topic, 0, self.doc_topics_.shape[1] - 1)


def as_counts(counts: Documents, corpus: Labels = None, vocabulary: list[str] | None = None) -> Counts:
    """Counts as they are, or made from a bare matrix, whose documents are one corpus unless `corpus` labels them.

    The terms are a DataFrame's column names, or else `vocabulary`, or else the columns' numbers.
    """
    if isinstance(counts, Counts):
        if corpus is not None:
            raise SettingError("These counts have their corpus labels. Leave out corpus, or use counts.relabel().")
        return counts
    shape: Any = np.shape(counts) if isinstance(counts, list) else getattr(counts, "shape", ())
    if len(shape) != 2:
        raise InputError(
            f"Expected counts, not a {type(counts).__name__}. Make them with prepare(), or pass a matrix of counts "
            "with a row per document."
        )
    n_documents, n_terms = shape
    numbered = vocabulary is not None and vocabulary == _numbers(len(vocabulary))  # fitted to nameless columns
    if isinstance(counts, pd.DataFrame) and not numbered:
        vocabulary = list(counts.columns)
    elif vocabulary is None:
        vocabulary = _numbers(n_terms)
    elif len(vocabulary) != n_terms:
        raise InputError(
            f"The matrix has {n_terms} columns, but the model was fitted to {len(vocabulary)}. Match them."
        )
    return Counts.from_matrix(counts, vocabulary, [ONLY_CORPUS] * n_documents if corpus is None else corpus)


def _numbers(size: int) -> list[str]:
    return [str(column) for column in range(size)]


def check_fit(counts: Counts, n_topics: int, random_state: int) -> None:
    """Refuse counts and settings that no topic model can be fitted with."""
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
