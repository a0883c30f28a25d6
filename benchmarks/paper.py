"""The experiment of the MTM paper (section 4.2): its K values, α = 2, five folds, its estimator, bound and baselines.

Its LDA-idv is the field without edges.
"""

import crosstopic as ct
from crosstopic.evaluation.verdicts import by_corpus, perplexity_table, summarise
from harness import arguments, load_counts, print_table


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--topics", type=int, nargs="+", default=[3, 5, 10, 20, 30, 40, 50, 60])
    args = parser.parse_args()
    counts = load_counts(args)
    models = ["mtm", "mtm-bg", "lda", "mtm-no-edges"]
    points = ct.perplexity_curve(counts, args.topics, 5, models=models, estimator="variational", measure="bound")
    print(f"{counts}. Figure 2: perplexity and its standard error\n")
    print_table(perplexity_table(points))
    print("Figure 3: each model's lowest perplexity on each corpus, and the K that gives it\n")
    each = by_corpus(summarise(points))
    best = each.loc[each.groupby(["corpus", "model"])["perplexity"].idxmin()]
    best["cell"] = [f"{row.perplexity:,.0f} (K = {row.n_topics})" for row in best.itertuples()]
    print_table(best.pivot(index="corpus", columns="model", values="cell")[models].reset_index())


if __name__ == "__main__":
    main()
