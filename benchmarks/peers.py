"""Crosstopic beside other topic models: the same counts, split, scorer and threads for all.

Each fit runs in a new process. Its time leaves out imports, compiling and the conversion of the counts.
"""

import os
from collections.abc import Callable

import numpy as np
import pandas as pd

import crosstopic as ct
from crosstopic.evaluation.coherence import npmi, top_words
from crosstopic.evaluation.held_out import completion_score, split_fold
from harness import (
    arguments,
    in_fresh_process,
    load_counts,
    machine,
    our_mtm,
    over_vocabulary,
    print_table,
    timed,
    token_lists,
    tomotopy_lda,
)

Fitted = tuple[np.ndarray, float]  # topics as (topics, terms) or (corpora, topics, terms), and seconds
PRIOR = 0.2  # every LDA gets our α and η, except that tomotopy learns its α


def our_mtm_topics(counts: ct.Counts, n_topics: int, seed: int, threads: int) -> Fitted:
    model, seconds = our_mtm(counts, n_topics, seed, threads)
    return model.topic_terms_, seconds


def our_lda(counts: ct.Counts, n_topics: int, seed: int, threads: int) -> Fitted:
    ct.LDA(2).fit(counts.take(np.arange(100)))  # compiles
    model, seconds = timed(lambda: ct.LDA(n_topics, random_state=seed, n_jobs=threads).fit(counts), threads)
    return model.shared_terms_, seconds


def scikit_learn_lda(counts: ct.Counts, n_topics: int, seed: int, threads: int) -> Fitted:
    from sklearn.decomposition import LatentDirichletAllocation

    model = LatentDirichletAllocation(
        n_topics, doc_topic_prior=PRIOR, topic_word_prior=PRIOR, max_iter=50, n_jobs=threads, random_state=seed
    )
    _, seconds = timed(lambda: model.fit(counts.matrix), threads)
    return model.components_ / model.components_.sum(axis=1, keepdims=True), seconds


def gensim_lda(counts: ct.Counts, n_topics: int, seed: int, threads: int) -> Fitted:
    from gensim.matutils import Sparse2Corpus
    from gensim.models import LdaModel, LdaMulticore

    documents = list(Sparse2Corpus(counts.matrix, documents_columns=False))
    settings = {"id2word": dict(enumerate(counts.vocabulary)), "alpha": PRIOR, "eta": PRIOR, "passes": 30}
    settings |= {"eval_every": None, "random_state": seed} | ({"workers": threads} if threads > 1 else {})
    kind = LdaMulticore if threads > 1 else LdaModel
    model, seconds = timed(lambda: kind(documents, num_topics=n_topics, **settings), threads)
    return model.get_topics().astype(float), seconds


def topica_stm(counts: ct.Counts, n_topics: int, seed: int, threads: int) -> Fitted:
    import topica

    documents, groups, names = _with_groups(counts)
    model = topica.STM(n_topics, seed=seed)
    prevalence = np.eye(len(names))[np.array(groups, int)][:, 1:]
    settings = {"content": groups, "content_names": names, "num_threads": threads}
    _, seconds = timed(lambda: model.fit(documents, prevalence=prevalence, **settings), threads)
    return _by_corpus(model.topic_word_by_group, model.vocabulary, counts), seconds


def topica_sage(counts: ct.Counts, n_topics: int, seed: int, threads: int) -> Fitted:
    import topica

    documents, groups, names = _with_groups(counts)
    model = topica.SAGE(n_topics, seed=seed)
    _, seconds = timed(lambda: model.fit(documents, groups, group_names=names, keep_theta_draws=False), threads)
    return _by_corpus(model.topic_word, model.vocabulary, counts), seconds


def _with_groups(counts: ct.Counts) -> tuple[list[list[str]], list[str], list[str]]:
    counts = counts.take(counts.lengths > 0)
    return token_lists(counts), list(map(str, counts.corpus_index)), list(map(str, range(len(counts.corpora))))


def _by_corpus(topic_word: np.ndarray, terms: list[str], counts: ct.Counts) -> np.ndarray:
    """topica knows only the terms of the training split. Others get what our smoothing gives an unseen term."""
    unseen = PRIOR * len(topic_word) / counts.lengths.sum()
    return over_vocabulary(np.swapaxes(topic_word, 0, 1), terms, unseen, counts)


REFERENCE = "tomotopy LDA"
MODELS: dict[str, Callable[[ct.Counts, int, int, int], Fitted]] = {
    "Crosstopic MTM": our_mtm_topics,
    "Crosstopic LDA": our_lda,
    REFERENCE: tomotopy_lda,
    "scikit-learn LDA": scikit_learn_lda,
    "gensim LDA": gensim_lda,
    "topica STM": topica_stm,
    "topica SAGE": topica_sage,
}


def measure(name: str, counts: ct.Counts, n_topics: int, seed: int, threads: int) -> dict[str, str | float]:
    train, test = split_fold(counts, seed=seed)
    (topics, seconds), peak = in_fresh_process(MODELS[name], train, n_topics, seed, threads)
    pooled = topics.mean(axis=0) if topics.ndim == 3 else topics
    return {
        "Model": name,
        "Seconds": seconds,
        "Peak MB": peak / 1e6,
        "Perplexity": completion_score(topics, test, seed).perplexity,
        "NPMI": npmi(counts.matrix, top_words(pooled)).mean(),
    }


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--topics", type=int, default=10)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--seeds", type=int, default=3, help="each has its own 80/20 split")
    parser.add_argument("--only", nargs="+", default=[""], help="parts of model names, such as MTM gensim")
    args = parser.parse_args()
    os.environ["RAYON_NUM_THREADS"] = str(args.threads)  # topica's threads
    counts = load_counts(args)
    counts = ct.Counts(counts.matrix, counts.vocabulary, counts.documents[["id", "corpus"]])
    names = [name for name in MODELS if name == REFERENCE or any(part in name for part in args.only)]
    runs = [measure(name, counts, args.topics, seed, args.threads) for seed in range(args.seeds) for name in names]
    table = pd.DataFrame(runs).groupby("Model", sort=False).mean()
    table.insert(1, "Time ratio", table["Seconds"] / table["Seconds"][REFERENCE])
    table.insert(4, "Perplexity ratio", (table["Perplexity"] / table["Perplexity"][REFERENCE]).map("{:.3f}".format))
    print(f"{counts}, K = {args.topics}, {args.threads} thread(s), mean of {args.seeds} seeds. {machine()}\n")
    print_table(table.reset_index())


if __name__ == "__main__":
    main()
