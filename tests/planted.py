"""Comparing fitted topics with planted ones."""

import numpy as np
from scipy.optimize import linear_sum_assignment


def match(planted, fitted):
    """For each planted topic, the fitted one that matches it and their overlap (1 when equal). Both (topics, terms)."""
    overlap = np.sqrt(planted) @ np.sqrt(fitted).T
    rows, columns = linear_sum_assignment(-overlap)
    return columns, overlap[rows, columns]
