"""Which corpora the field links, and the best precision matrix with just those links."""

from itertools import pairwise
from typing import Any

import networkx as nx
import numpy as np
from scipy.optimize import nnls

from crosstopic.data.ordering import natural_order
from crosstopic.errors import SettingError
from crosstopic.stats.likeness import correlation, pin_common_shift

STRUCTURES = ("dense", "chain", "none", "learned")
_MAX_CLIQUES = 2000
_MAX_SWEEPS = 500
_MIN_PARTIAL_CORRELATION = 0.08
_DETOUR_SHARE = 0.75


def adjacency(structure: str | nx.Graph, corpora: list[str]) -> np.ndarray:
    """(corpora, corpora) True where two are linked. A structure yet to be learned starts with every link."""
    if isinstance(structure, nx.Graph):
        return _from_graph(structure, corpora)
    if not isinstance(structure, str) or structure not in STRUCTURES:
        raise SettingError(
            f"structure must be a networkx graph or one of {', '.join(map(repr, STRUCTURES))}, not {structure!r}."
        )
    if structure == "chain":
        return _from_graph(nx.Graph(pairwise(_chain_order(corpora))), corpora)
    return ~np.eye(len(corpora), dtype=bool) & (structure != "none")


def is_dense(edges: np.ndarray) -> bool:
    return bool(edges.sum() == len(edges) * (len(edges) - 1))


def bandwidth(edges: np.ndarray) -> int:
    """How far from the diagonal the precision matrix reaches."""
    rows, columns = np.nonzero(edges)
    return int(np.abs(rows - columns).max(initial=0))


def fit_precision(covariance: np.ndarray, edges: np.ndarray, tolerance: float = 1e-9) -> np.ndarray:
    """The maximum-likelihood precisions that are zero off `edges`, for (topics, corpora, corpora) covariances.

    This is iterative proportional fitting, the paper's Algorithm 1. Its update of clique a is written here as
    Δ_aa += S_aa⁻¹ − Σ_aa⁻¹, which is equal and needs no inverse larger than the clique.
    """
    size = len(edges)
    if is_dense(edges):
        return symmetric(np.linalg.inv(covariance))  # equation 18
    variance = np.einsum("kvv->kv", covariance)
    fitted, precision = variance[:, None] * np.eye(size), np.eye(size) / variance[:, None]
    blocks: list[tuple[list[int], Any]] = [
        (clique, (slice(None), *np.ix_(clique, clique))) for clique in _cliques(edges)
    ]
    for _ in range(_MAX_SWEEPS):
        if np.abs(fitted - covariance)[:, edges | np.eye(size, dtype=bool)].max() <= tolerance * variance.max():
            break
        for clique, block in blocks:
            current = np.linalg.inv(fitted[block])
            precision[block] += np.linalg.inv(covariance[block]) - current
            gain = fitted[:, :, clique] @ current
            fitted += gain @ (covariance[block] - fitted[block]) @ gain.transpose(0, 2, 1)
    return symmetric(precision)


def learn_edges(covariance: np.ndarray, n_terms: np.ndarray) -> np.ndarray:
    """One graph for all topics, by neighbourhood selection (Meinshausen and Bühlmann, 2006).

    Each corpus is regressed on the others, and two are linked when each predicts the other. Only positive
    coefficients count, which makes the regression sparse without a penalty: measuring from the corpora's own
    mean puts small negative ones between all unlinked pairs. n_terms: (topics,) the terms behind each covariance.
    """
    pooled = np.average(correlation(pin_common_shift(covariance)), axis=0, weights=n_terms + 1e-9)
    root = np.linalg.cholesky(pooled).T
    coefficients = np.zeros_like(pooled)
    for v in range(len(pooled) if len(pooled) > 1 else 0):
        others = np.arange(len(pooled)) != v
        coefficients[v, others] = nnls(root[:, others], root[:, v])[0]
    strength = np.sqrt(coefficients * coefficients.T)  # a partial correlation
    # Noise in each corpus's wording makes a neighbour's neighbour look linked, though more weakly than either step.
    detour = np.minimum(strength[:, :, None], strength[None]).max(axis=1)
    chance = 1.5 / np.sqrt(max(n_terms.sum(), 1))
    return strength > np.maximum(max(_MIN_PARTIAL_CORRELATION, chance), _DETOUR_SHARE * detour)


def symmetric(matrices: np.ndarray) -> np.ndarray:
    return (matrices + matrices.swapaxes(-1, -2)) / 2


def _cliques(edges: np.ndarray) -> list[list[int]]:
    cliques = []
    for clique in nx.find_cliques(nx.from_numpy_array(edges)):
        cliques.append(sorted(clique))
        if len(cliques) > _MAX_CLIQUES:  # the edges alone lead to the same optimum, in more sweeps
            return np.argwhere(np.triu(edges)).tolist()
    return sorted(cliques)


def _chain_order(corpora: list[str]) -> list[str]:
    order = corpora if len(corpora) < 3 else natural_order(corpora)
    if order is None:
        raise SettingError(
            f"A chain needs corpora in a natural order, and these names have none: {_listed(corpora)}. Put a year "
            "or a number in each name, or give the links yourself: in the app's table of links, or in Python as "
            "structure=networkx.path_graph([first, second, ...])."
        )
    return order


def _from_graph(graph: nx.Graph, corpora: list[str]) -> np.ndarray:
    place = {name: v for v, name in enumerate(corpora)}
    for node in graph:
        if str(node) not in place:
            raise SettingError(
                f"The structure names {str(node)!r}, which is not a corpus. Use only these: {_listed(corpora)}."
            )
    edges = np.zeros((len(corpora), len(corpora)), bool)
    for a, b in graph.edges():
        edges[place[str(a)], place[str(b)]] = str(a) != str(b)
    return edges | edges.T


def _listed(names: list[str]) -> str:
    return ", ".join(names[:12]) + (", …" if len(names) > 12 else "")
