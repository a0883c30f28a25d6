"""How often the tests flag a term or state a finding with real and with shuffled labels, and how intervals cover."""

import numpy as np

import crosstopic as ct
from crosstopic.analysis.findings import strongest_findings
from crosstopic.analysis.shares import topic_shares, topic_summary
from harness import arguments, load_counts, print_table


def measure(counts: ct.Counts, start: ct.LDA) -> tuple[int, int, float]:
    """Significant terms, findings, and the share of intervals that hold the topic's share of all corpora together."""
    model = ct.MTM(start.n_topics).fit(counts, start=start)
    terms = sum(int(model.distinctive_terms(topic)["significant"].sum()) for topic in range(start.n_topics))
    shares = topic_shares(model)
    overall = topic_summary(model)["share"].to_numpy()[shares["topic"]]
    return terms, len(strongest_findings(model)), ((shares["low"] <= overall) & (overall <= shares["high"])).mean()


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--topics", type=int, default=10)
    parser.add_argument("--shuffles", type=int, default=3)
    args = parser.parse_args()
    counts = load_counts(args)
    start = ct.LDA(args.topics).fit(counts)
    rows = [("real", *measure(counts, start)[:2], None)]
    for seed in range(args.shuffles):
        labels = np.random.default_rng(seed).permutation(counts.documents["corpus"])
        rows.append(("shuffled", *measure(counts.relabel(labels), start)))
    columns = ["Labels", "Significant terms", "Findings", "Intervals that cover"]
    print_table([dict(zip(columns, row, strict=True)) for row in rows])


if __name__ == "__main__":
    main()
