"""What a reader of a fitted MTM should be told."""

import numpy as np

_TOP = 12
_MIN_SHARED = 2  # of the top terms
_MIN_WORDS = 300  # with fewer, a corpus's top terms are mostly borrowed from the others


def split_topics(topic_terms: np.ndarray, topic_tokens: np.ndarray, corpora: list[str]) -> list[str]:
    """A warning if two corpora that both use a topic have hardly a top term of it in common."""
    n_top = min(_TOP, topic_terms.shape[2])
    split = []
    for topic in range(topic_terms.shape[1]):
        users = np.flatnonzero(topic_tokens[:, topic] >= _MIN_WORDS)
        tops = {v: set(np.argpartition(-topic_terms[v, topic], n_top - 1)[:n_top]) for v in users}
        shared = [(len(tops[a] & tops[b]), a, b) for a in users for b in users if a < b]
        if shared and min(shared)[0] < min(_MIN_SHARED, n_top):
            _, a, b = min(shared)
            split.append(f"topic {topic} ({corpora[a]} and {corpora[b]})")
    if not split:
        return []
    return [
        f"Two corpora share almost no top terms in {', '.join(split)}. Such a topic may hold different themes in "
        "different corpora: read it corpus by corpus, or try another number of topics."
    ]
