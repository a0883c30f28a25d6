"""The limits and choices that all topic models share. Importing them does not wait for numba."""

MAX_TOPICS = 500
ESTIMATORS = {"collapsed": "Collapsed (fast, recommended)", "variational": "Variational EM (the paper's)"}
