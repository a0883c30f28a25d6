"""MTM on a large file: against tomotopy, a tenth of the documents and one thread, and as a long chain of years."""

import hashlib

import numpy as np

import crosstopic as ct
from harness import arguments, in_fresh_process, load_counts, machine, our_mtm, print_table, tomotopy_lda


def fit(counts: ct.Counts, n_topics: int, threads: int, structure: str = "dense") -> tuple[float, str]:
    """The seconds of a fit, and a digest of its results."""
    model, seconds = our_mtm(counts, n_topics, 0, threads, structure)
    digest = hashlib.sha256()
    for result in (model.topic_terms_, model.doc_topics_, model.precision_):
        digest.update(np.ascontiguousarray(result))
    return seconds, digest.hexdigest()


def size_rows(counts: ct.Counts, n_topics: int, with_peer: bool) -> list[dict[str, str]]:
    tenth = ct.prepare(counts.documents.sample(frac=0.1, random_state=0))
    (seconds, digest), peak = in_fresh_process(fit, counts, n_topics, 2)
    alone, digest_alone = fit(counts, n_topics, 1)
    small, _ = fit(tenth, n_topics, 2)
    same = "the same result" if digest == digest_alone else "ANOTHER RESULT"
    rows = {
        f"K = {n_topics}, two threads": f"{seconds:.1f} s, {peak / 1e9:.2f} GB at peak",
        "Against a tenth of the documents": f"{seconds / small:.1f} times its {small:.1f} s",
        "Against one thread": f"{alone / seconds:.2f} times faster than its {alone:.1f} s, with {same}",
    }
    if with_peer:
        _, peer = tomotopy_lda(counts, n_topics, threads=2)
        rows["Against tomotopy, two threads"] = f"{seconds / peer:.2f} of its {peer:.0f} s"
    return [{"Work": work, "Result": result} for work, result in rows.items()]


def chain_row(counts: ct.Counts, corpus: str) -> dict[str, str]:
    documents = counts.documents[counts.documents["corpus"] == corpus]
    years = ct.prepare(documents.assign(corpus=documents["year"].astype(str)))
    periods = years.relabel((years.corpus_index * 6 // len(years.corpora)).astype(str))
    (long, _), (short, _) = fit(years, 20, 2, "chain"), fit(periods, 20, 2, "chain")
    return {
        "Work": f"{len(years.corpora)} years of {corpus} as a chain, K = 20",
        "Result": f"{long:.1f} s, {long / short:.1f} times the {short:.1f} s of 6 periods",
    }


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--topics", type=int, default=50)
    parser.add_argument("--chain", metavar="CORPUS", help="also fit this corpus year by year")
    parser.add_argument("--no-peer", action="store_true", help="leave out tomotopy, which takes longest")
    args = parser.parse_args()
    counts = load_counts(args)
    rows = size_rows(counts, args.topics, not args.no_peer)
    print(f"{counts}. {machine()}\n")
    print_table([*rows, chain_row(counts, args.chain)] if args.chain else rows)


if __name__ == "__main__":
    main()
