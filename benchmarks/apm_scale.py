"""Time and peak memory of one large word-graph fit, beside the estimate that is shown before it."""

import crosstopic as ct
from crosstopic.models.apm.cost import estimate_cost
from harness import arguments, in_fresh_process, load_counts, machine, print_table, timed


def fit(counts, start, n_terms, n_jobs):
    ct.APM(start.n_topics, 20, n_jobs=n_jobs).fit(counts, start=start)  # compiles
    model, seconds = timed(lambda: ct.APM(start.n_topics, n_terms, n_jobs=n_jobs).fit(counts, start=start))
    return {
        "Terms": len(model.terms_),
        "Rounds": len(model.trace_),
        "Converged": model.converged_,
        "Edges drawn": int(model.edges_["drawn"].sum()),
        "Seconds": seconds,
    }


def main():
    parser = arguments(__doc__)
    parser.add_argument("--topics", type=int, default=5)
    parser.add_argument("--terms", type=int, default=10_000)
    parser.add_argument("--threads", type=int, default=2)
    args = parser.parse_args()
    counts = load_counts(args)
    start = ct.MTM(args.topics, n_jobs=args.threads).fit(counts)
    cost = estimate_cost(counts, args.topics, args.terms, n_jobs=args.threads)
    result, peak = in_fresh_process(fit, counts, start, args.terms, args.threads)
    print(f"{counts}; K = {args.topics}; threads: {args.threads}; {machine()}\n")
    estimates = {"Estimated seconds": cost.seconds, "Estimated GB of the fit alone": cost.bytes / 1e9}
    print_table([{**result, "Peak GB of the process": peak / 1e9, **estimates}])


if __name__ == "__main__":
    main()
