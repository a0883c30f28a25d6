"""Whether the word graphs are real: edges in real and in shuffled text, and their NPMI in other documents."""

import numpy as np
import pandas as pd

import crosstopic as ct
from crosstopic.evaluation.coherence import npmi, top_words
from crosstopic.evaluation.held_out import split_fold
from crosstopic.text import count_like
from harness import arguments, load_counts, print_table


def fit(counts, n_terms, seed):
    start = ct.MTM(10, random_state=seed).fit(counts)
    model = ct.APM(10, n_terms, random_state=seed).fit(counts, start=start)
    return start, model, model.edges_[model.edges_["drawn"]]


def shuffled(counts, seed):
    """Each word's counts dealt out anew over the documents, which leaves no dependence to find."""
    matrix = np.random.default_rng(seed).permuted(counts.matrix.toarray(), axis=0)
    return ct.Counts.from_matrix(matrix, counts.vocabulary, counts.documents["corpus"])


def other_documents(counts, args):
    """The documents of `--other` from the same corpora, less those of the fit, counted the same way."""
    other = ct.read(args.other, text=args.text, corpus=args.corpus).documents
    other = other[other["corpus"].isin(counts.corpora) & ~other["text"].isin(counts.documents["text"])]
    return count_like(counts, other["text"].tolist(), other["corpus"].tolist())


def measure(counts, other, n_terms, seed):
    start, model, edges = fit(counts, n_terms, seed)
    best, columns = edges.groupby("topic").head(10), pd.Index(counts.vocabulary)
    pairs = np.column_stack([columns.get_indexer(best["source"]), columns.get_indexer(best["target"])])
    return {
        "Terms": n_terms,
        "Seed": seed,
        "Edges": len(edges),
        "Largest topic's share": edges["topic"].value_counts(normalize=True).max(),
        "Edges when shuffled": len(fit(shuffled(counts, seed), n_terms, seed)[2]),
        "NPMI, top 10 edges": npmi(other.matrix, pairs).mean(),
        "NPMI, pairs of the start's top 5 words": npmi(other.matrix, top_words(start.shared_terms_, 5)).mean(),
        "Weight moved from the start": np.abs(model.doc_topics_ - start.doc_topics_).sum(axis=1).mean() / 2,
    }


def main():
    parser = arguments(__doc__)
    parser.add_argument("--other", help="a file with other documents of the same corpora (default: hold out a fifth)")
    parser.add_argument("--seeds", type=int, default=1)
    args = parser.parse_args()
    counts = load_counts(args)
    counts, other = (counts, other_documents(counts, args)) if args.other else split_fold(counts)
    print(f"{counts}; K = 10; NPMI on {other.matrix.shape[0]:,} other documents\n")
    print_table([measure(counts, other, n_terms, seed) for n_terms in (500, 1000, 2000) for seed in range(args.seeds)])


if __name__ == "__main__":
    main()
