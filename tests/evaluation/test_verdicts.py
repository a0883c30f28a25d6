import pandas as pd
import pytest

import crosstopic as ct
from crosstopic.evaluation.options import SweepOptions
from crosstopic.evaluation.verdicts import against_lda, suggest_topics, summarise, verdicts
from crosstopic.models.mtm.simulate import simulate


def table(model="mtm", npmi=None, **folds_by_k):
    rows = [
        {"model": model, "n_topics": int(k[1:]), "fold": fold, "corpus": None, "perplexity": float(value)}
        | ({} if npmi is None else {"npmi": npmi[place]})
        for place, (k, values) in enumerate(folds_by_k.items())
        for fold, value in enumerate(values)
    ]
    return pd.DataFrame(rows)


@pytest.mark.parametrize(
    ("truth", "tried"),
    [(4, SweepOptions().n_topics), (7, SweepOptions().n_topics), (12, SweepOptions().n_topics), (6, range(3, 11))],
)
@pytest.mark.slow
def test_the_suggested_range_holds_the_planted_number_and_rules_most_others_out(truth, tried):
    counts = simulate(n_corpora=3, n_topics=truth, n_terms=400, n_documents=150, length=50, seed=100 + truth).counts
    suggestion = suggest_topics(ct.perplexity_curve(counts, tried, 3, models=["mtm"], coherence=True, n_jobs=1))
    assert suggestion.low <= truth <= suggestion.high
    assert suggestion.high - suggestion.low < (max(tried) - min(tried)) / 2
    assert suggestion.low <= suggestion.n_topics <= suggestion.high


def test_coherence_decides_while_perplexity_keeps_falling():
    falling = {"k5": (900, 910), "k10": (800, 810), "k20": (750, 760), "k40": (720, 730)}
    assert verdicts(table(npmi=[0.1, 0.2, 0.15, 0.1], **falling)) == [
        "Try 8 to 15 topics. Perplexity still falls at 40, but the topics are most coherent at 10."
    ]
    for points in (table(npmi=[0.1, 0.2, 0.3, 0.4], **falling), table(**falling)):
        assert "try larger numbers" in suggest_topics(points).reason


def test_too_little_gives_no_verdict():
    assert suggest_topics(table(k5=(9, 9), k10=(8, 8))) is None
    assert suggest_topics(table(k5=(9,), k10=(8,), k20=(7,))) is None
    assert suggest_topics(table("lda-per-corpus", k5=(9, 9), k10=(8, 8), k20=(7, 7))) is None
    assert against_lda(table(k5=(9, 9))) is None


def test_models_are_compared_fold_by_fold():
    lda = table("lda", k3=(1000, 2000, 3000), k5=(100, 200, 300), k9=(100, 100, 100))
    points = pd.concat([lda, table(k3=(980, 1960, 2940), k5=(101, 202, 303), k9=(95, 103, 99))])
    first = summarise(points).iloc[0]
    assert (first["perplexity"], first["perplexity_se"]) == pytest.approx((2000, 1000 / 3**0.5))
    assert against_lda(points).endswith(
        "2.0% lower at K = 3, and 1.0% higher at K = 5, and not clearly different at K = 9."
    )
