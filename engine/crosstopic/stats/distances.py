"""A distance between two groups' rates that does not depend on their sizes.

The plain distance between two observed distributions is mostly sampling noise when a group is small (Gentzkow, Shapiro
and Taddy, 2019). That bias comes from multiplying a unit with itself, so those products are left out. With π the rates
of all groups together, a cell's residual r_c = y_c − n_c π, and ⟨a, b⟩ = Σ_w a_w b_w / √π_w scaled so that ⟨π, π⟩ = 1:

    G_ab = Σ ⟨r_c, r_d⟩ / Σ n_c n_d  over cells c of a and d of b that are not of one unit
    distance_ab = G_aa + G_bb − 2 G_ab

It is a squared distance, and can fall below zero by chance.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

from crosstopic.stats.shuffles import cell_sums, term_sums
from crosstopic.stats.units import Cells, membership

N_BLOCKS = 64
"""Units are dealt into this many blocks for the jackknife, so that its size does not grow with theirs."""

_TINY = 1e-12
_NOISIEST = 10  # times the median group's noise
_CHANGES_AT_ONCE = 100_000  # few enough to stay in the processor's cache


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

    def products(self, other: "Rates") -> np.ndarray:
        """(cells,) ⟨r_c, r_d⟩ of each cell here with the one in the same row of `other`, which is weighted alike."""
        n, m, direction = self.sizes, other.sizes, self.weights * self.common
        centring = n * m * (self.weights @ self.common**2) - n * (other.counts @ direction)
        return self.counts.multiply(other.counts) @ self.weights + (centring - m * (self.counts @ direction))


def measure(rates: Rates, cells: Cells) -> Distances:
    members, n = membership(cells.group, cells.n_groups), rates.sizes
    words = members @ n
    sums = (members @ rates.counts).toarray() - np.outer(words, rates.common)  # S, (groups, terms)
    weighted = np.ascontiguousarray((sums * rates.weights).T)
    same_products, same_words = _within_units(rates, cells)
    above = sums @ weighted - (members @ same_products).toarray()
    below = np.outer(words, words) - (members @ sparse.diags(n) @ same_words).toarray()
    gram, of_common = _ratio(above, below), rates.common @ weighted

    def without(rows: np.ndarray) -> np.ndarray:
        """(rows, groups) how leaving each of these cells out changes its group's distances."""
        own, size = cells.group[rows], n[rows, None]
        is_own = np.arange(len(rows)), own
        # Each cell with the other units' cells of each group. Within its own group it is on both sides.
        products = rates.counts[rows] @ weighted - size * of_common - same_products[rows].toarray()
        pairs = size * (words - same_words[rows].toarray())
        products[is_own] *= 2
        pairs[is_own] *= 2
        moved = _ratio(above[own] - products, below[own] - pairs, gram[own]) - gram[own]
        change = moved[is_own][:, None] - 2 * moved
        change[is_own] = 0
        return change

    kish = words**2 / np.maximum(members @ n**2, _TINY)  # the number of equal cells that these are worth
    known = np.diag(below) > 1e-6 * words**2
    return Distances(
        value=_from_gram(gram),
        influence=_by_block(without, np.flatnonzero(n > 0), cells),
        presence=known * words / np.maximum(members @ (cells.weight * cells.lengths), _TINY),
        noise=(members @ same_products).diagonal() / np.maximum(words, _TINY) ** 2,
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
    y, n, common, weights, size = rates.counts, rates.sizes, rates.common, rates.weights, cells.n_groups
    with_itself = np.maximum(rates.products(rates), 0)
    words, squares, own = (cell_sums(values, labels, size) for values in (n, n**2, with_itself))
    above, first = -own * np.eye(size), 0
    for sums in term_sums(y, labels, size):
        terms = slice(first, first + sums.shape[2])
        residuals = sums - words * common[terms]
        above += (residuals * weights[terms]) @ residuals.swapaxes(1, 2)
        first = terms.stop
    below = words * words.swapaxes(1, 2) - squares * np.eye(size)
    return _from_gram(_ratio(above, below)), (own / np.maximum(words, _TINY) ** 2)[:, :, 0]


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


def _within_units(rates: Rates, cells: Cells) -> tuple[sparse.csr_matrix, sparse.csr_matrix]:
    """(cells, groups) ⟨r_c, r_d⟩ and n_d, where d is the cell of c's own unit in each group."""
    (first, second), n = cells.of_one_unit, rates.sizes
    values = rates.take(first).products(rates.take(second))
    places, shape = (first, cells.group[second]), (len(n), cells.n_groups)
    return sparse.csr_matrix((values, places), shape), sparse.csr_matrix((n[second], places), shape)


def _by_block(without: Callable[[np.ndarray], np.ndarray], present: np.ndarray, cells: Cells) -> np.ndarray:
    """(blocks, groups, groups) the jackknife's terms, from the change that each of the `present` cells makes."""
    size = cells.n_groups
    # Dealt group by group, so that the units of a small group all get blocks of their own.
    place, sums = cells.turn % N_BLOCKS * size + cells.group, np.zeros((N_BLOCKS, size, size))
    for rows in np.array_split(present, 1 + len(present) * size // _CHANGES_AT_ONCE):
        sums += (membership(place[rows], N_BLOCKS * size) @ without(rows)).reshape(sums.shape)
    in_block = np.bincount(place[present], minlength=N_BLOCKS * size).reshape(N_BLOCKS, size, 1)
    in_group = np.maximum(in_block.sum(axis=0), 1)
    sums = ((sums - in_block * sums.sum(axis=0) / in_group) * np.sqrt((in_group - 1) / in_group)).astype(np.float32)
    return sums + sums.swapaxes(1, 2)


def _from_gram(gram: np.ndarray) -> np.ndarray:
    own = np.einsum("...aa->...a", gram)
    return own[..., :, None] + own[..., None, :] - gram - gram.swapaxes(-1, -2)


def _ratio(above: np.ndarray, below: np.ndarray, otherwise: np.ndarray | float = 0.0) -> np.ndarray:
    return np.where(below > 1e-6, above / np.maximum(below, 1e-6), otherwise)


def _harmonic_sum(values: np.ndarray) -> np.ndarray:
    """(groups, groups) ab / (a + b)."""
    return np.outer(values, values) / np.maximum(np.add.outer(values, values), _TINY)
