"""How well topics match known labels, how they read, and whether they come back from another seed.

The folder holds conferences.csv, 20news.csv.gz, and labelled/ with ag_news.csv.gz and search_snippets.csv.gz.
"""

import argparse
from collections.abc import Iterator
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import normalized_mutual_info_score
from sklearn.preprocessing import normalize

import crosstopic as ct
from crosstopic.evaluation.coherence import npmi, top_words
from crosstopic.models.topic_model import RELEVANCE
from crosstopic.subjects.topics.labels import topic_overlap
from crosstopic.text.meaning import with_meaning
from harness import PEER_SWEEPS, over_vocabulary, print_table, token_lists

Fitted = tuple[np.ndarray, np.ndarray]  # each document's largest topic, and (topics, terms)
SEEDS = range(3)


def ours(counts: ct.Counts, n_topics: int, seed: int) -> Fitted:
    model = ct.MTM(n_topics, random_state=seed).fit(counts)
    return model.doc_topics_.argmax(axis=1), model.shared_terms_


_with_meaning = cache(lambda counts: with_meaning(counts, None))


def ours_with_meaning(counts: ct.Counts, n_topics: int, seed: int) -> Fitted:
    return ours(_with_meaning(counts), n_topics, seed)


def tomotopy(counts: ct.Counts, n_topics: int, seed: int) -> Fitted:
    import tomotopy

    model = tomotopy.LDAModel(k=n_topics, eta=0.2, seed=seed)
    for document in token_lists(counts):
        model.add_doc(document)
    model.train(PEER_SWEEPS, workers=1)
    seen = np.array([model.get_topic_word_dist(topic, normalize=False) for topic in range(n_topics)])
    largest = np.array([document.get_topic_dist().argmax() for document in model.docs])
    return largest, over_vocabulary(seen, list(model.used_vocabs), 0.2, counts)


def nmf(counts: ct.Counts, n_topics: int, seed: int) -> Fitted:
    model = NMF(n_topics, random_state=seed, max_iter=500)
    weights = model.fit_transform(TfidfTransformer(sublinear_tf=True).fit_transform(counts.matrix))
    return (weights * model.components_.sum(axis=1)).argmax(axis=1), normalize(model.components_, "l1")


@cache
def _embeddings(counts: ct.Counts) -> np.ndarray:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2").encode(counts.documents["text"].tolist())


def bertopic(counts: ct.Counts, n_topics: int, seed: int) -> Fitted:
    """With k-means for HDBSCAN, as its manual advises for a fixed K. A topic's terms are its documents' counts."""
    from bertopic import BERTopic
    from sklearn.cluster import KMeans
    from umap import UMAP

    reduction = UMAP(n_neighbors=15, n_components=5, min_dist=0.0, metric="cosine", random_state=seed)
    model = BERTopic(umap_model=reduction, hdbscan_model=KMeans(n_topics, n_init=5, random_state=seed))
    topics = np.array(model.fit_transform(counts.documents["text"].tolist(), _embeddings(counts))[0])
    return topics, normalize((counts.matrix.T @ np.eye(n_topics)[topics]).T + 0.2, "l1")


MODELS = {
    "Crosstopic": ours,
    "Meaning": ours_with_meaning,
    "tomotopy": tomotopy,
    "NMF": nmf,
    "BERTopic": bertopic,
}


def data_sets(folder: Path) -> Iterator[tuple[str, ct.Counts, int]]:
    """The labelled sets are one corpus, so that no model sees the labels."""
    posts = pd.read_csv(folder / "20news.csv.gz").dropna().rename(columns={"group": "label"})
    yield "Abstracts", ct.prepare(ct.read(folder / "conferences.csv")), 10
    for name, file, n_topics in (("AG News", "ag_news", 4), ("Snippets", "search_snippets", 8)):
        yield name, ct.prepare(pd.read_csv(folder / "labelled" / f"{file}.csv.gz").assign(corpus="all")), n_topics
    snippets = pd.read_csv(folder / "labelled" / "search_snippets.csv.gz")
    titles = snippets.assign(corpus="all", text=snippets["text"].str.split().str[:5].str.join(" "))
    yield "Five words of each snippet", ct.prepare(titles), 8
    yield "Newsgroups", ct.prepare(posts.sample(6000, random_state=0).assign(corpus="all")), 20


def scores(counts: ct.Counts, fits: list[Fitted]) -> dict[str, float | None]:
    labels, vocabulary = counts.documents.get("label"), counts.vocabulary
    overlaps = [topic_overlap(one[1], vocabulary, other[1], vocabulary) for one, other in combinations(fits, 2)]
    overall = np.asarray(counts.matrix.sum(axis=0)).ravel()
    shown = [top_words(topics / overall ** (1 - RELEVANCE)) for _, topics in fits]
    return {
        "Label NMI": None
        if labels is None
        else np.mean([normalized_mutual_info_score(labels, fit[0]) for fit in fits]),
        "Stability": np.mean([overlap[linear_sum_assignment(-overlap)].mean() for overlap in overlaps]),
        "NPMI": np.mean([npmi(counts.matrix, words).mean() for words in shown]),
        "In one topic": np.mean([(np.bincount(words.ravel())[words] == 1).mean() for words in shown]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", nargs="+", choices=MODELS, default=list(MODELS))
    args = parser.parse_args()
    for name, counts, n_topics in data_sets(args.folder):
        fits = {model: [MODELS[model](counts, n_topics, seed) for seed in SEEDS] for model in args.only}
        print_table([{f"{name}, K = {n_topics}": model} | scores(counts, fits[model]) for model in fits])


if __name__ == "__main__":
    main()
