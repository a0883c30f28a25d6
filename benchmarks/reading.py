"""Time to read and prepare a CSV file, against pandas.read_csv plus scikit-learn's CountVectorizer."""

import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer

import crosstopic as ct
from harness import arguments, machine, print_table, timed


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--repeats", type=int, default=3, help="the fastest run of each step counts")
    args = parser.parse_args()
    if not args.file:
        parser.error("give a CSV file")

    runs = []
    for _ in range(args.repeats):  # in turn, so that a busy spell slows both sides
        runs.append(measure(args.file, args.text, args.corpus))
    table = pd.concat(runs).groupby("pipeline", sort=False).min().reset_index()
    table["total (s)"] = table["read (s)"] + table["count (s)"]
    table["ratio"] = table["total (s)"] / table["total (s)"].iloc[-1]
    print(machine(), end="\n\n")
    print_table(table)


def measure(file: str, text: str | None, corpus: str | None) -> pd.DataFrame:
    collection, reading = timed(lambda: ct.read(file, text, corpus))
    counts, preparing = timed(lambda: ct.prepare(collection))
    frame, peer_reading = timed(lambda: pd.read_csv(file))
    texts = frame[collection.sources["text"][0]].fillna("")
    matrix, peer_counting = timed(lambda: CountVectorizer(stop_words="english", min_df=3).fit_transform(texts))
    rows = [
        ("Crosstopic", *counts.matrix.shape, reading, preparing),
        ("pandas and CountVectorizer", *matrix.shape, peer_reading, peer_counting),
    ]
    return pd.DataFrame(rows, columns=["pipeline", "documents", "terms", "read (s)", "count (s)"])


if __name__ == "__main__":
    main()
