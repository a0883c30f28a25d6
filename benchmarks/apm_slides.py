"""The experiment of the APM slides: UMass and PMI coherence against LDA, on 200 words of 20 Newsgroups.

All models see the same 200 words. Coherence is the mean over topics, for their top 10 words, on the same documents.
Ranking matters as much as the model, so each is scored by its own parameters and by one ranking common to all.
"""

import numpy as np

import crosstopic as ct
from crosstopic.evaluation.coherence import pmi, top_words, umass
from crosstopic.models.apm.edges import term_scores
from crosstopic.models.apm.problem import frequent_terms
from harness import arguments, load_counts, print_table, timed

SETTINGS = {
    "APM, published, λ chosen": {"objective": "published"},
    "APM, published, λ = 0.1": {"objective": "published", "penalty": 0.1},  # the chosen λ may leave no edges
    "APM, anchored": {},
}


def scores(name, counts, own, doc_topics, seconds, edges=None):
    rankings = {"own ranking": own, "by relevance": term_scores(counts.matrix, doc_topics)[1]}
    row = {"K": len(own), "Model": name}
    for ranking, values in rankings.items():
        words = top_words(values, 10)
        row[f"UMass, {ranking}"] = umass(counts.matrix, words).mean()
        row[f"PMI, {ranking}"] = pmi(counts.matrix, words).mean()
    fitted = "" if edges is None else f"{len(edges)} ({np.bincount(edges['topic'], minlength=1).max()})"
    return {**row, "Edges fitted (in the largest topic)": fitted, "Seconds": seconds}


def compare(counts, n_topics):
    lda, seconds = timed(lambda: ct.LDA(n_topics).fit(counts))
    yield scores("LDA", counts, lda.shared_terms_, lda.doc_topics_, seconds)
    for name, settings in SETTINGS.items():
        model = ct.APM(n_topics, len(counts.vocabulary), **settings)
        start = lda if model.objective == "anchored" else None
        _, seconds = timed(lambda model=model, start=start: model.fit(counts, start=start))
        yield scores(name, counts, model.intercepts_.T, model.doc_topics_, seconds, model.edges_)


def main():
    parser = arguments(__doc__)
    parser.add_argument("--topics", type=int, nargs="+", default=[5])
    args = parser.parse_args()
    whole = load_counts(args)
    columns = frequent_terms(whole.matrix, 200)
    terms = [whole.vocabulary[column] for column in columns]
    counts = ct.Counts.from_matrix(whole.matrix[:, columns], terms, whole.documents["corpus"])
    print(f"{counts}; {len(whole.dropped)} more were empty or repeated\n")
    print_table([row for n_topics in args.topics for row in compare(counts, n_topics)])


if __name__ == "__main__":
    main()
