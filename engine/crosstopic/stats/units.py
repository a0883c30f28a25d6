"""Documents summed into cells. A cell holds one unit's documents in one group, and is one witness."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

MIN_UNITS = 3
"""With fewer, a group's own variation cannot be told from a difference."""

_LITTLE = 0.02  # of a group's words
_LONGEST = 5  # times the usual cell. A longer one is scaled down to that


@dataclass(frozen=True)
class Cells:
    """members: (cells, documents) sums documents. unit, group, lengths: (cells,).

    weight: (cells,) 1, or less for a very long cell, so that no single text decides a test.
    """

    members: sparse.csr_matrix
    unit: np.ndarray
    group: np.ndarray
    lengths: np.ndarray
    weight: np.ndarray
    n_groups: int

    @property
    def crossed(self) -> bool:
        """Whether units lie in several groups, as authors may. A few reprints among many documents do not count."""
        words, is_shared = self.weight * self.lengths, np.bincount(self.unit)[self.unit] > 1
        shared, whole = (np.bincount(self.group, words * some, self.n_groups) for some in (is_shared, 1))
        return bool((shared > _LITTLE * whole).any())

    @cached_property
    def turn(self) -> np.ndarray:
        """(cells,) each unit's place in a random order that goes group by group, as the groups first appear."""
        _, first_cells, unit = np.unique(self.unit, return_index=True, return_inverse=True)
        order = np.lexsort(
            (np.random.default_rng(0).random(len(first_cells)), pd.factorize(self.group)[0][first_cells])
        )
        return np.argsort(order)[unit]

    @cached_property
    def _weighted_members(self) -> sparse.csr_matrix:
        return (sparse.diags(self.weight) @ self.members).tocsr()

    def weighted_sums(self, values: Any) -> Any:
        """(cells, columns), from dense or sparse (documents, columns)."""
        return self._weighted_members @ values


def make_cells(units: np.ndarray, groups: np.ndarray, lengths: np.ndarray, n_groups: int) -> Cells:
    """From each document's unit, group and words. Documents of the group −1, and empty ones, are left out."""
    rows = np.flatnonzero((groups >= 0) & (lengths > 0))
    # The cells' order decides what random draws give. So it follows the documents, and never the groups' names.
    rows = rows[np.argsort(units[rows], kind="stable")]
    cell, codes = pd.factorize(units[rows].astype(np.int64) * n_groups + groups[rows])
    members = sparse.csr_matrix((np.ones(len(rows)), (cell, rows)), shape=(len(codes), len(groups)))
    unit, group = np.divmod(codes, n_groups)
    words = pd.Series(members @ lengths)
    # A group of long texts among groups of short ones is judged by its own kind.
    usual = (
        words.groupby(group).transform("median").where(np.bincount(group)[group] >= MIN_UNITS, 0).clip(words.median())
    )
    return Cells(members, unit, group, words.to_numpy(), np.minimum(1, _LONGEST * usual / words).to_numpy(), n_groups)


def membership(groups: np.ndarray, n_groups: int) -> sparse.csr_matrix:
    """(groups, rows): multiplying by it sums the rows of each group."""
    return sparse.csr_matrix((np.ones(len(groups)), (groups, np.arange(len(groups)))), shape=(n_groups, len(groups)))


def same_unit(units: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """All pairs of cells of one unit, each cell with itself too."""
    members = membership(units, units.max(initial=0) + 1)
    return (members.T @ members).nonzero()
