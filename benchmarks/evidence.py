"""Whether the tests find what is there and nothing else, and whether the heatmap shows likeness and not size.

The folder holds conferences.csv, conferences_large.csv.gz and 20news.csv.gz. Without it, only the demo is used.
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import crosstopic as ct
from crosstopic.analysis import corpus_correlations, corpus_distances, first_movers, strongest_findings
from crosstopic.models.mtm.simulate import simulate
from crosstopic.subjects.wording.compared import KINDS
from harness import demo_counts, print_table

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from dealing import coverage, deal, of_one_venue, significant_terms, unequal_pairs
from planted_time import claims, covered, planted_model, topic_of, with_dates_shuffled

K = 10
NEWSGROUPS = ["comp.graphics", "rec.autos", "rec.motorcycles", "sci.med", "talk.politics.guns"]
VENUE_SETS = [["ICML", "KDD", "AAAI", "WWW"], ["CVPR", "NIPS", "IJCAI", "AISTATS"]]


def real_and_dealt(name: str, counts: ct.Counts, deals: int, n_groups: int | None = None) -> dict[str, object]:
    start = ct.LDA(K).fit(counts)
    real = ct.MTM(K).fit(counts, start=start)
    dealt = [ct.MTM(K).fit(deal(counts, seed, n_groups), start=start) for seed in range(deals)]
    cells = [np.abs(np.triu(model.correlation(), 1)).max() for model in dealt if len(model.corpora_) > 2]
    return {
        "Corpora": name,
        "Terms": significant_terms(real),
        "Findings": len(strongest_findings(real)),
        "Dealt: terms": np.mean([significant_terms(model) for model in dealt]),
        "Dealt: with a finding": f"{sum(bool(strongest_findings(model)) for model in dealt)} of {deals}",
        "Dealt: intervals that cover": np.mean([coverage(model) for model in dealt]),
        "Dealt: largest cell": max(cells, default=None),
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
        "One venue": f"{values[own].min():.2f} to {values[own].max():.2f}",
        "Best other pair": values[~own].max(),
        "Told apart": sum(corpus_distances(model, kind=kind)["significant"][own].sum() for kind in KINDS),
    }


def planted_camps() -> dict[str, object]:
    planted = simulate(n_documents=300)
    model, stars = ct.MTM(6).fit(planted.counts), []
    for topic in range(6):
        camps = planted.camps[(planted.topic_terms.mean(axis=0) @ model.shared_terms_[topic]).argmax()]
        cells = corpus_correlations(model, topic)
        together = (camps[:, None] == camps)[np.triu_indices(6, 1)]
        stars.append(pd.DataFrame({"together": together, "star": cells["stands_out"] & (cells["correlation"] > 0)}))
    found = pd.concat(stars).groupby("together")["star"].agg(lambda starred: f"{starred.sum()} of {len(starred)}")
    return {"Called alike: pairs within a planted camp": found[True], "Pairs across camps": found[False]}


def planted_time(runs: int = 100) -> dict[str, object]:
    models = [planted_model(seed) for seed in range(runs)]
    hits = pd.DataFrame([covered(model) for model in models]).sum()
    leads = sum(first_movers(model, topic_of(model, "new"))["before"].tolist() == [["Late"], []] for model in models)
    return {"Lead found": f"{leads} of {runs}"} | {f"Covered: {kind}": np.mean(hits[kind]) for kind in hits.index}


def shuffled_dates(name: str, model: ct.MTM, deals: int) -> dict[str, object]:
    claiming = sum(claims(with_dates_shuffled(model, seed)) > 0 for seed in range(deals))
    return {"Corpora": name, "Claims over time": claims(model), "Deals with any": f"{claiming} of {deals}"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--deals", type=int, default=20)
    args = parser.parse_args()
    print_table([real_and_dealt(name, counts, args.deals, groups) for name, counts, groups in data_sets(args.folder)])
    print_table([planted_camps()])
    print_table([planted_time()])
    dated = {"Demo by party": ct.MTM(K).fit(demo_counts()).regroup("party")}
    if args.folder:
        large = ct.read(args.folder / "conferences_large.csv.gz").documents
        recent = large[large["year"] >= 2020]
        print_table([row for venues in VENUE_SETS for seed in (0, 1) for row in unequal_sizes(recent, venues, seed)])
        dated["The large file"] = ct.MTM(K).fit(ct.prepare(large))
    print_table([shuffled_dates(name, model, args.deals) for name, model in dated.items()])


if __name__ == "__main__":
    main()
