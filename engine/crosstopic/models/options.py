"""The limits and choices that all topic models share. Importing them does not wait for numba."""

MAX_TOPICS = 500
ESTIMATORS = {"collapsed": "Collapsed (fast, recommended)", "variational": "Variational EM (the paper's)"}

# A stored fit must always come back with the same topics. So whatever changes the topics that the same counts and
# settings give is a new method, and the old ones stay callable. Each is listed with what it does better.
METHODS = {
    1: "the first release's",
    2: "clearer topics, and a heatmap that does not mistake small corpora for unrelated",
}
NEWEST_METHOD = max(METHODS)
