"""Whether a document's ten neighbours on the map predict its label as well as its neighbours by topic weights.

The folder is that of topic_quality.py.
"""

import argparse
from pathlib import Path

import numpy as np
from sklearn.model_selection import KFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

import crosstopic as ct
from harness import print_table, timed
from topic_quality import data_sets


def accuracy(points, labels) -> float:
    return cross_val_score(KNeighborsClassifier(10), points, labels, cv=KFold(10, shuffle=True, random_state=0)).mean()


def measure(name: str, counts: ct.Counts, n_topics: int) -> dict[str, object]:
    model = ct.MTM(n_topics).fit(counts)
    places, seconds = timed(lambda: ct.analysis.document_map(model))
    labels = counts.documents.get("label", counts.documents["corpus"]).iloc[places.index]
    by_weights = accuracy(np.sqrt(model.doc_topics_[places.index]), labels)
    return {"Set": name, "On the map": accuracy(places, labels), "By topic weights": by_weights, "Seconds": seconds}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    print_table([measure(*data) for data in data_sets(parser.parse_args().folder)])


if __name__ == "__main__":
    main()
