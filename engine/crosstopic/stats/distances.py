"""A distance between two groups' rates that does not depend on their sizes.

The plain distance between two observed distributions is mostly sampling noise when a group is small (Gentzkow, Shapiro
and Taddy, 2019). That bias comes from multiplying a unit with itself, so those products are left out. With π the rates
of all groups together, a cell's residual r_c = y_c − n_c π, and ⟨a, b⟩ = Σ_w a_w b_w / √π_w scaled so that ⟨π, π⟩ = 1:

    G_ab = Σ ⟨r_c, r_d⟩ / Σ n_c n_d  over cells c of a and d of b that are not of one unit
    distance_ab = G_aa + G_bb − 2 G_ab

It is a squared distance, and can fall below zero by chance.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

from crosstopic.stats.shuffles import group_sums
from crosstopic.stats.units import Cells, membership

N_BLOCKS = 64
"""Units are dealt into this many blocks for the jackknife, so that its size does not grow with theirs."""

_TINY = 1e-12
_NOISIEST = 10  # times the median group's noise


@dataclass(frozen=True)
class Distances:
    """All arrays end in (groups, groups).

    influence: (blocks, …) how each block of units moves `value`. The sum of their squares is the jackknife's variance.
    presence: (groups,) how much of the group these counts are. Zero where it has fewer than two units.
    noise: (groups,) the variance that sampling adds to the group's rates.
    freedom: the degrees of freedom of the variance.
    """

    value: np.ndarray
    influence: np.ndarray
    presence: np.ndarray
    noise: np.ndarray
    freedom: np.ndarray

    @property
    def error(self) -> np.ndarray:
        return np.sqrt(np.square(self.influence, dtype=float).sum(axis=0))

    def among(self, groups: np.ndarray) -> "Distances":
        rows, columns = np.ix_(groups, groups)
        return Distances(
            self.value[rows, columns],
            self.influence[:, rows, columns],
            self.presence[groups],
            self.noise[groups],
            self.freedom[rows, columns],
        )

    def or_else(self, other: "Distances") -> "Distances":
        """With the other's distances for each pair in which a group has too little here to measure them."""
        enough = (self.presence > 0) & (self.noise <= _NOISIEST * np.median(self.noise))
        sound = np.outer(enough, enough)
        return Distances(
            np.where(sound, self.value, other.value),
            np.where(sound, self.influence, other.influence),
            self.presence,
            self.noise,
            np.where(sound, self.freedom, other.freedom),
        )

    def interval(self) -> tuple[np.ndarray, np.ndarray]:
        half = special.stdtrit(self.freedom, 0.975) * self.error
        return self.value - half, self.value + half


@dataclass(frozen=True)
class Rates:
    """The cells' counts (cells, terms) and words (cells,), their common rates π, and each term's weight."""

    counts: sparse.csr_matrix
    sizes: np.ndarray
    common: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(
        cls, counts: sparse.csr_matrix | np.ndarray, sizes: np.ndarray, cells: Cells, common: np.ndarray | None = None
    ) -> "Rates":
        """From (documents, terms) and (documents,). Rates over other documents can be given as `common`."""
        counts, sizes = sparse.csr_matrix(cells.weighted_sums(counts)), cells.weighted_sums(sizes)
        if common is None:
            common = np.asarray(counts.sum(axis=0)).ravel() / max(sizes.sum(), _TINY)
        weights = np.divide(1, np.sqrt(common), out=np.zeros_like(common), where=common > 0)
        return cls(counts, sizes, common, weights / max(weights @ common**2, _TINY))

    def part(self, columns: np.ndarray) -> "Rates":
        """These terms alone, weighted as before, so that the parts of a distance add up to it."""
        return Rates(self.counts[:, columns], self.sizes, self.common[columns], self.weights[columns])

    def take(self, cells: np.ndarray) -> "Rates":
        """These cells alone, weighted as before, so that distances among them are on the same scale."""
        return Rates(self.counts[cells], self.sizes[cells], self.common, self.weights)


def measure(rates: Rates, cells: Cells) -> Distances:
    members, n, own = membership(cells.group, cells.n_groups), rates.sizes, cells.group
    words = members @ n
    sums = (members @ rates.counts).toarray() - np.outer(words, rates.common)  # S, (groups, terms)
    weighted = (sums * rates.weights).T
    same_products, same_words = _within_units(rates, cells)
    # (cells, groups) each cell with the other units' cells of each group.
    products = rates.counts @ weighted - np.outer(n, rates.common @ weighted) - same_products
    pairs = n[:, None] * (words - same_words)
    above, below = members @ products, members @ pairs
    gram = _ratio(above, below)

    rows = np.arange(len(own))
    twice = 1 + (own[:, None] == np.arange(cells.n_groups))  # within its own group a cell is on both sides
    moved = _ratio(above[own] - twice * products, below[own] - twice * pairs, gram[own]) - gram[own]
    change = moved[rows, own][:, None] - 2 * moved
    change[rows, own] = 0
    kish = words**2 / np.maximum(members @ n**2, _TINY)  # the number of equal cells that these are worth
    known = np.diag(below) > 1e-6 * words**2
    return Distances(
        value=_from_gram(gram),
        influence=_by_block(change, n > 0, cells),
        presence=known * words / np.maximum(members @ (cells.weight * cells.lengths), _TINY),
        noise=(members @ same_products[rows, own]) / np.maximum(words, _TINY) ** 2,
        freedom=np.clip(4 * _harmonic_sum(kish) - 2, 1, N_BLOCKS - 1),
    )


def by_term(first: Rates, second: Rates) -> tuple[np.ndarray, np.ndarray]:
    """(terms,) each term's part in the distance between two groups of independent cells, and its variance."""
    (one, noise), (other, more_noise) = _rates_and_noise(first), _rates_and_noise(second)
    square, noise = (one - other) ** 2, noise + more_noise
    return first.weights * (square - noise), first.weights**2 * (4 * square * noise + 2 * noise**2)


def _rates_and_noise(rates: Rates) -> tuple[np.ndarray, np.ndarray]:
    y, n, ones = rates.counts, rates.sizes, np.ones(len(rates.sizes))
    rate = ones @ y / max(n.sum(), _TINY)
    scatter = ones @ y.power(2) - 2 * rate * (n @ y) + rate**2 * (n @ n)
    return rate, np.maximum(scatter, 0) / max(n.sum() ** 2 - n @ n, _TINY)


def under_shuffles(rates: Rates, cells: Cells, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`value` (labellings, groups, groups) and `noise` (labellings, groups), with each cell taken as a unit."""
    values, noises = [], []
    for sums in group_sums(rates.counts, rates.sizes, labels, cells.n_groups):
        residuals = sums.y - sums.n * rates.common
        own = sums.scatter(rates.common) @ rates.weights
        above = (residuals * rates.weights) @ residuals.swapaxes(1, 2) - own[:, :, None] * np.eye(cells.n_groups)
        below = sums.n * sums.n.swapaxes(1, 2) - sums.nn * np.eye(cells.n_groups)
        values.append(_from_gram(_ratio(above, below)))
        noises.append(own / np.maximum(sums.n[:, :, 0], _TINY) ** 2)
    return np.concatenate(values), np.concatenate(noises)


def topic_weights(parts: Sequence[Distances]) -> np.ndarray:
    """(topics, groups, groups) summing to 1. A topic that either group barely uses says nothing of the pair."""
    weights = np.array([_harmonic_sum(part.presence) ** 2 for part in parts])
    return weights / np.maximum(weights.sum(axis=0), 1e-300)


def mean_over_topics(parts: Sequence[Distances]) -> Distances:
    weights = topic_weights(parts)
    return Distances(
        value=np.einsum("kab,kab->ab", weights, [part.value for part in parts]),
        influence=np.einsum("kab,kjab->jab", weights, [part.influence for part in parts]),
        presence=np.sum([part.presence for part in parts], axis=0),
        noise=np.einsum("kaa,ka->a", weights, [part.noise for part in parts]),
        freedom=np.max([part.freedom for part in parts], axis=0),
    )


def _within_units(rates: Rates, cells: Cells) -> tuple[np.ndarray, np.ndarray]:
    """(cells, groups) ⟨r_c, r_d⟩ and n_d, where d is the cell of c's own unit in each group."""
    (first, second), y, n = cells.of_one_unit, rates.counts, rates.sizes
    along = y @ (rates.weights * rates.common)
    values = y[first].multiply(y[second]) @ rates.weights - n[first] * along[second] - n[second] * along[first]
    products, words = np.zeros((2, len(n), cells.n_groups))
    products[first, cells.group[second]] = values + n[first] * n[second] * (rates.weights @ rates.common**2)
    words[first, cells.group[second]] = n[second]
    return products, words


def _by_block(change: np.ndarray, present: np.ndarray, cells: Cells) -> np.ndarray:
    """(blocks, groups, groups) from (cells, groups): how leaving each cell out changes its group's distances."""
    members, own = membership(cells.group, cells.n_groups), cells.group
    size = np.maximum(members @ present, 1)[own, None]
    change = (change - (members @ change)[own] / size) * present[:, None] * np.sqrt((size - 1) / size)
    # Dealt group by group, so that the units of a small group all get blocks of their own.
    block = cells.turn % N_BLOCKS
    sums = (membership(block * cells.n_groups + own, N_BLOCKS * cells.n_groups) @ change).astype(np.float32)
    sums = sums.reshape(N_BLOCKS, cells.n_groups, cells.n_groups)
    return sums + sums.swapaxes(1, 2)


def _from_gram(gram: np.ndarray) -> np.ndarray:
    own = np.einsum("...aa->...a", gram)
    return own[..., :, None] + own[..., None, :] - gram - gram.swapaxes(-1, -2)


def _ratio(above: np.ndarray, below: np.ndarray, otherwise: np.ndarray | float = 0.0) -> np.ndarray:
    return np.where(below > 1e-6, above / np.maximum(below, 1e-6), otherwise)


def _harmonic_sum(values: np.ndarray) -> np.ndarray:
    """(groups, groups) ab / (a + b)."""
    return np.outer(values, values) / np.maximum(np.add.outer(values, values), _TINY)
