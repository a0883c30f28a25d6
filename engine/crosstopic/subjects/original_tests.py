"""The heatmap, the tests of terms and the effects as they were before a fit's short texts were pooled.

They are of whole corpora, so no text can be read from them. A project file carries them as the model's `answers_`, and
they are remembered on the model again when it is loaded. One that a later release cannot place is computed from the
pools, like everything else.
"""

from contextlib import suppress
from dataclasses import asdict, is_dataclass
from typing import Any

from crosstopic.errors import InputError, SettingError
from crosstopic.models import comparison
from crosstopic.models.evidence import term_tests, tested_terms
from crosstopic.models.mtm.model import MTM
from crosstopic.runtime.memo import remember_answer, remembered_in
from crosstopic.stats.distinctive import Contrast
from crosstopic.storage.records import build
from crosstopic.subjects.effects.options import EffectOptions
from crosstopic.subjects.effects.tables import effects_of
from crosstopic.subjects.terms.tables import corpus_counts


def original_tests(model: MTM, effects: EffectOptions) -> dict[str, Any]:
    """As values that a bundle can hold."""
    kept: dict[str, Any] = {}
    if len(model.corpora_) > 1:
        kept["distances"] = {
            name: {kind: _plain(question(model, kind)) for kind in comparison.KINDS}
            for name, question in remembered_in(comparison).items()
        }
        said = [corpus_counts(model, topic) for topic in range(len(model.shared_terms_))]
        kept["terms"] = [tested_terms(model), _plain(term_tests(model)), said]
    with suppress(SettingError, InputError):
        kept["effects"] = [asdict(effects), effects_of(model, effects)]
    return kept


def restore_tests(model: MTM) -> None:
    kept, questions = getattr(model, "answers_", {}), remembered_in(comparison)
    with suppress(KeyError, TypeError):
        for name, kinds in kept["distances"].items():
            for kind, found in kinds.items():
                remember_answer(questions[name], model, (kind,), _built(comparison.Compared, found))
    with suppress(KeyError, TypeError):
        terms, tests, said = kept["terms"]
        remember_answer(term_tests, model, (), _built(Contrast, tests))
        remember_answer(tested_terms, model, (), terms)
        for topic, counts in enumerate(said):
            remember_answer(corpus_counts, model, (topic,), tuple(counts))
    with suppress(KeyError, SettingError):
        options, table = kept["effects"]
        remember_answer(effects_of, model, (build(EffectOptions, options, "effects"),), table)


def _plain(found: Any) -> Any:
    return vars(found) if is_dataclass(found) else list(map(_plain, found))


def _built(kind: type, plain: Any) -> Any:
    return kind(**plain) if isinstance(plain, dict) else [_built(kind, one) for one in plain]
