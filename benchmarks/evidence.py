"""Whether the tests find what is there and nothing else, and whether the heatmap shows likeness and not size.

The folder holds conferences.csv, conferences_large.csv.gz and 20news.csv.gz. Without it, only the demo is used.
"""

import argparse
import sys
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

import crosstopic as ct
from crosstopic.analysis import corpus_correlations, corpus_distances, first_movers, strongest_findings
from crosstopic.models.comparison import KINDS
from harness import demo_counts, print_table

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import wording_checks as checks
from dealing import coverage, deal, of_one_venue, significant_terms, unequal_pairs
from null_grid import claims_of_corpora, has_claim_over_time, has_effect, marked
from planted_time import claims, covered, planted_model, topic_of, with_dates_shuffled

K = 10
NEWSGROUPS = ["comp.graphics", "rec.autos", "rec.motorcycles", "sci.med", "talk.politics.guns"]
VENUE_SETS = [["ICML", "KDD", "AAAI", "WWW"], ["CVPR", "NIPS", "IJCAI", "AISTATS"]]


def real_and_dealt(name: str, counts: ct.Counts, deals: int, n_groups: int | None = None) -> dict[str, object]:
    start = ct.LDA(K).fit(counts)
    real = ct.MTM(K).fit(counts, start=start)
    dealt = [ct.MTM(K).fit(deal(counts, seed, n_groups), start=start) for seed in range(deals)]
    cells = [model.correlation().min(axis=None) for model in dealt]
    return {
        "Corpora": name,
        "Terms": significant_terms(real),
        "Findings": len(strongest_findings(real)),
        "Dealt: terms": np.mean([significant_terms(model) for model in dealt]),
        "Dealt: with a finding": f"{sum(bool(strongest_findings(model)) for model in dealt)} of {deals}",
        "Dealt: intervals that cover": np.mean([coverage(model) for model in dealt]),
        "Dealt: least cell": min(cells),
        "Dealt: with a significant cell": f"{sum(map(has_significant_cell, dealt))} of {deals}",
    }


def data_sets(folder: Path | None) -> Iterator[tuple[str, ct.Counts, int | None]]:
    demo = demo_counts()
    yield "Demo by president", demo, 4
    yield "Demo by party", demo.relabel(demo.documents["party"]), None
    if folder:
        abstracts = ct.read(folder / "conferences.csv").documents
        yield "Six conferences", ct.prepare(abstracts), None
        yield (
            "200 titles of each",
            ct.prepare(abstracts.groupby("corpus").head(200).assign(text=abstracts["title"])),
            None,
        )
        yield "200 abstracts of each", ct.prepare(abstracts.groupby("corpus").head(200)), None
        posts = pd.read_csv(folder / "20news.csv.gz").dropna().rename(columns={"group": "corpus"})
        yield "Five newsgroups", ct.prepare(posts[posts["corpus"].isin(NEWSGROUPS)]), None


def unequal_sizes(documents: pd.DataFrame, venues: list[str], seed: int) -> Iterator[dict[str, object]]:
    model = ct.MTM(K).fit(unequal_pairs(documents, venues, seed))
    cells = corpus_correlations(model)
    own, values = of_one_venue(cells), cells["correlation"]
    yield {
        "Venues": ", ".join(venues),
        "Seed": seed,
        "One venue": f"{values[own].min():.3f} to {values[own].max():.3f}",
        "Best other pair": values[~own].max(),
        "Told apart": sum(corpus_distances(model, kind=kind)["significant"][own].sum() for kind in KINDS),
    }


def has_significant_cell(model: ct.MTM) -> bool:
    return any(corpus_correlations(model, topic)["significant"].any() for topic in [None, *range(model.n_topics)])


def heatmap_checks(folder: Path, recent: pd.DataFrame, deals: int) -> Iterator[dict[str, object]]:
    def row(check: str, *values: float) -> dict[str, object]:
        return {"Check": check, "Least": min(values), "Mean": np.mean(values), "Most": max(values)}

    runs = [checks.planted_camps(pd.read_csv(folder / "20news.csv.gz"), seed) for seed in range(3)]
    for name, themes in {"with camps": ["sport", "vehicles"], "without camps": ["hardware"]}.items():
        cells = pd.concat([run[theme] for run in runs for theme in themes])
        for within, values in cells.groupby("within")["correlation"]:
            yield row(f"Posts, a topic {name}: {'within' if within else 'across'}", *values)
    abstracts, triples = ct.read(folder / "conferences.csv").documents, combinations(checks.SIX_VENUES, 3)
    yield row("Three venues alone: largest move", *(checks.moved_by_others(abstracts, list(one)) for one in triples))
    exact = [ct.MTM(4).fit(checks.one_wording(seed)) for seed in range(deals)]
    yield row("One wording, unlike use: fits with a significant cell", sum(map(has_significant_cell, exact)))
    yield row("One wording, unlike use: significant terms", *map(significant_terms, exact))
    whole = ct.MTM(K).fit(checks.six_venues(recent))
    for refit, how in ((False, "the same topics"), (True, "each its own fit")):
        halves = np.array([checks.agreement_of_halves(whole, seed, refit) for seed in range(5)])
        yield row(f"Two halves, {how}: agreement on what is particular to a topic", *halves[:, 1])
    overall, by_topic = zip(*(checks.covered_by_a_sample(whole, seed, 0.15) for seed in range(10)), strict=True)
    yield row("Intervals that cover: over all topics", *map(np.mean, overall))
    yield row("Intervals that cover: topic by topic", *map(np.mean, by_topic))


def planted_time(runs: int = 100) -> dict[str, object]:
    models = [planted_model(seed) for seed in range(runs)]
    hits = pd.DataFrame([covered(model) for model in models]).sum()
    leads = sum(first_movers(model, topic_of(model, "new"))["before"].tolist() == [["Late"], []] for model in models)
    return {"Lead found": f"{leads} of {runs}"} | {f"Covered: {kind}": np.mean(hits[kind]) for kind in hits.index}


def shuffled_dates(name: str, model: ct.MTM, deals: int) -> dict[str, object]:
    claiming = sum(claims(with_dates_shuffled(model, seed)) > 0 for seed in range(deals))
    return {"Corpora": name, "Claims over time": claims(model), "Deals with any": f"{claiming} of {deals}"}


def small_groups(counts: ct.Counts, deals: int) -> Iterator[dict[str, object]]:
    """In how many deals a random group of each size gives any claim of each kind."""
    sigir = (counts.documents["corpus"] == "SIGIR").to_numpy()
    for model in (ct.MTM(n_topics).fit(counts) for n_topics in (5, 30, 50)):
        for size in (20, 40, 100, 300, len(sigir) // 2):
            found = pd.DataFrame(
                {
                    "Effects": has_effect(model, marked(model, size, seed)),
                    "Time": has_claim_over_time(model, size, (3, 8)[seed % 2], seed),
                    **claims_of_corpora(model, size, seed),
                    "SIGIR is found": size <= 300 and has_effect(model, marked(model, size, seed, sigir)),
                }
                for seed in range(size, size + deals)
            )
            yield {"K": model.n_topics, "Group": size} | found.sum().to_dict()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--deals", type=int, default=20)
    parser.add_argument("--small-groups", action="store_true", help="only the grid of small random groups")
    args = parser.parse_args()
    if args.small_groups:
        print_table(list(small_groups(ct.prepare(ct.read(args.folder / "conferences.csv")), args.deals)))
        return
    print_table([real_and_dealt(name, counts, args.deals, groups) for name, counts, groups in data_sets(args.folder)])
    print_table([planted_time()])
    dated = {"Demo by party": ct.MTM(K).fit(demo_counts()).regroup("party")}
    if args.folder:
        large = ct.read(args.folder / "conferences_large.csv.gz").documents
        recent = large[large["year"] >= 2020]
        print_table([row for venues in VENUE_SETS for seed in (0, 1) for row in unequal_sizes(recent, venues, seed)])
        print_table(list(heatmap_checks(args.folder, recent, args.deals)))
        dated["The large file"] = ct.MTM(K).fit(ct.prepare(large))
    print_table([shuffled_dates(name, model, args.deals) for name, model in dated.items()])


if __name__ == "__main__":
    main()
