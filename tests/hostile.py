"""The synthetic conferences under names that a page, a spreadsheet or LaTeX would take for code."""

from functools import cache

import crosstopic as ct
from crosstopic.report import Results
from crosstopic.samples import bundled

CORPORA = ["<b>x</b>", "![a](b)", "$x$", "=1+1", "Müller & Söhne", "_NA %{y}"]
NAME = '</script><img src="missing.png" onerror="window.ran=1">'
NOTE = "@SUM(A1) {{ 7 * 7 }}"


@cache
def hostile_results():
    """Five topics with word graphs and curves. Topic 0 has a hostile name and note, and topic 4 is hidden."""
    collection = ct.read(sorted(bundled("sample_data").glob("*.csv")))
    documents = collection.documents
    names = dict(zip(sorted(set(documents["corpus"])), CORPORA, strict=True))
    own = {
        "id": "00" + documents.index.astype(str),
        "summary": documents["text"],
        "=formula": "-2+3",
        "topic_1": "mine",
    }
    counts = ct.prepare(documents.assign(corpus=documents["corpus"].map(names), **own))
    model = ct.MTM(5, n_jobs=1).fit(counts)
    return Results(
        model,
        graphs=ct.APM(5, n_terms=120, n_jobs=1).fit(counts, start=model),
        sweep=ct.perplexity_curve(counts, [2, 5, 8], 2, models=["mtm", "lda"], coherence=True, n_jobs=1),
        names={0: NAME},
        notes={0: NOTE},
        hidden={4},
        collection=collection,
        title=NAME,
    )
