"""Where the words of a graph go, in pixels. Nothing is random, so a graph always looks the same.

Each connected component is laid out alone, turned so that its labels cross the fewest edges, and loosened until no
two words touch. The components are then packed around the middle, largest first.
"""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import networkx as nx
import numpy as np
from scipy import ndimage, signal
from scipy.spatial.distance import cdist

FONT_SIZE = 14
SIDES = {"top center": (0, 1), "bottom center": (0, -1), "middle right": (1, 0), "middle left": (-1, 0)}

_EDGE = np.array([74.0, 49.0])  # an edge's length across and down: words are wider than they are tall
_LINE = 1.25 * FONT_SIZE
_GAP = 5.0  # between two words
_CELL = 6  # of the packing grid
_MAJORISATIONS = 120
_MOAT = 2  # cells between components


@dataclass(frozen=True)
class Place:
    """A word's dot, the side that its label is on, and the label's box (left, bottom, right, top)."""

    x: float
    y: float
    side: str
    label: tuple[float, float, float, float]


@dataclass(eq=False)
class _Component:
    words: list[str]
    edges: np.ndarray  # (edges, 2) places in `words`
    radii: np.ndarray
    widths: np.ndarray
    points: np.ndarray
    sides: np.ndarray

    def labels(self, sides: np.ndarray) -> np.ndarray:
        """(words, 4) the boxes of the labels, were they on these sides."""
        half = np.column_stack([self.widths / 2, np.full(len(sides), _LINE / 2)])
        centres = self.points + np.array(list(SIDES.values()))[sides] * (half + self.radii[:, None] + 2)
        return np.hstack([centres - half, centres + half])

    def boxes(self, sides: np.ndarray | None = None) -> np.ndarray:
        """(words, 4) the boxes around dot and label together."""
        labels, radii = self.labels(self.sides if sides is None else sides), self.radii[:, None]
        return np.hstack(
            [np.minimum(labels[:, :2], self.points - radii), np.maximum(labels[:, 2:], self.points + radii)]
        )

    def along_edges(self, n_points: int) -> np.ndarray:
        parts = np.linspace(0, 1, n_points)[:, None, None]
        return (parts * self.points[self.edges[:, 0]] + (1 - parts) * self.points[self.edges[:, 1]]).reshape(-1, 2)


def text_width(text: str) -> float:
    """A generous guess at a label's width."""
    wide = sum(unicodedata.east_asian_width(letter) in "WF" or letter in "mwMW" for letter in text)
    narrow = sum(letter in "fijlrt-.' " for letter in text)
    return FONT_SIZE * (0.57 * len(text) + 0.43 * wide - 0.2 * narrow) + 2


def extent(places: Iterable[Place], width: int) -> tuple[list[float], list[float]]:
    """The ranges of the two axes that hold all dots and labels, on a canvas at least `width` wide."""
    corners = np.array([corner for at in places for corner in (at.label[:2], at.label[2:], (at.x, at.y))])
    (left, bottom), (right, top) = corners.min(axis=0) - 18, corners.max(axis=0) + 18
    middle, half = (left + right) / 2, max(right - left, width) / 2
    return [middle - half, middle + half], [bottom, top]


def lay_out(
    graph: nx.Graph, radii: dict[Any, float], widths: dict[Any, float], width: int, spread: float = 1.0
) -> dict[Any, Place]:
    """A place for each word on a canvas `width` wide, given its dot's radius and its label's width.

    `spread` lengthens the edges, for long labels.
    """
    groups = sorted((sorted(group) for group in nx.connected_components(graph)), key=lambda g: (-len(g), g))
    components = [_arrange(graph, words, radii, widths, width - 2 * (_MOAT + 2) * _CELL, spread) for words in groups]
    _pack(components, width)
    return {
        word: Place(x, y, list(SIDES)[side], tuple(label))
        for part in components
        for word, (x, y), side, label in zip(
            part.words, part.points.tolist(), part.sides, part.labels(part.sides).tolist(), strict=True
        )
    }


def _arrange(
    graph: nx.Graph, words: list[str], radii: dict[str, float], widths: dict[str, float], room: float, spread: float
) -> _Component:
    number = {word: place for place, word in enumerate(words)}
    edges = np.array(sorted(sorted((number[a], number[b])) for a, b in graph.edges(words)), int).reshape(-1, 2)
    shape = _shape(len(words), edges)
    sizes = np.array([radii[word] for word in words]), np.array([widths[word] for word in words])
    candidates = []
    for angle in np.linspace(0, np.pi, 1 if len(words) <= 2 else 6, endpoint=False):
        points = shape @ np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]) * _EDGE * spread
        squeeze = min(1.0, (room - sizes[1].max()) / max(np.ptp(points[:, 0]), 1))
        part = _Component(words, edges, *sizes, points * (squeeze, 1), np.zeros(len(words), int))
        clashes = _choose_sides(part)
        candidates.append((round(clashes + 20 * (1 - squeeze) + np.ptp(points[:, 1]) / 40, 6), angle, part))
    best = min(candidates)[2]
    for _ in range(2):
        _choose_sides(best)
        _loosen(best, room)
    return best


def _shape(size: int, edges: np.ndarray) -> np.ndarray:
    """(words, 2) Kamada and Kawai's layout by stress majorisation, with edges about 1 long."""
    if size <= 2:
        return np.array([[0.0, 0.0], [1.0, 0.0]])[:size]
    graph = nx.empty_graph(size)
    # Edges between busy words are longer, which opens up the dense knots.
    degrees = np.bincount(edges.ravel(), minlength=size)
    graph.add_weighted_edges_from((a, b, 0.8 + 0.1 * (degrees[a] + degrees[b] - 2)) for a, b in edges.tolist())
    distances = nx.floyd_warshall_numpy(graph) ** 0.85  # bends chains, which when straight read as sentences
    # Classical scaling starts it near the best layout. The nudge parts words that have the same neighbours.
    squares = distances**2
    values, vectors = np.linalg.eigh(squares.mean(0) + squares.mean(1)[:, None] - squares.mean() - squares)
    start = vectors[:, -2:] * np.sqrt(np.maximum(values[-2:], 0) / 2)
    start += 0.1 * np.column_stack([np.cos(2.4 * np.arange(size)), np.sin(2.4 * np.arange(size))])
    points, weights = start, np.divide(1, squares, out=np.zeros_like(squares), where=squares > 0)
    solver, pulls = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights), weights * distances
    for _ in range(_MAJORISATIONS):
        push = pulls / np.maximum(cdist(points, points), 1e-9)
        points = solver @ (push.sum(axis=1)[:, None] * points - push @ points)
    lengths = np.linalg.norm(points[edges[:, 0]] - points[edges[:, 1]], axis=1)
    return points * distances[edges[:, 0], edges[:, 1]].mean() / lengths.mean()


def _overlaps(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """(boxes, others, 2) how far they overlap across and down. Negative where they are apart."""
    return np.minimum(boxes[:, None, 2:], others[:, 2:]) - np.maximum(boxes[:, None, :2], others[:, :2])


def _choose_sides(part: _Component) -> float:
    """Put each label where it covers the least of edges and other words. Returns how much is still covered."""
    size, marks = len(part.words), part.along_edges(12)
    options = np.stack([part.labels(np.full(size, side)) for side in range(len(SIDES))], axis=1)
    left, bottom, right, top = options.reshape(-1, 4, 1).swapaxes(0, 1)
    x, y = marks.T
    crossed = ((left < x + 2) & (x - 2 < right) & (bottom < y + 2) & (y - 2 < top)).sum(axis=1)
    fixed = crossed.reshape(size, -1) + np.array([0, 0.1, 0.4, 0.5])  # above or below takes the least room
    boxes = np.stack([part.boxes(np.full(size, side)) for side in range(len(SIDES))], axis=1)
    covered = np.maximum(_overlaps(options.reshape(-1, 4), boxes.reshape(-1, 4)) + _GAP, 0)
    covered = (covered[..., 0] * covered[..., 1] / 150).reshape(size, len(SIDES), size, len(SIDES))
    words, costs = np.arange(size), np.zeros(size)
    covered[words, :, words] = 0
    for word in [*words] * 2:
        cost = fixed[word] + covered[word][:, words, part.sides].sum(axis=1)
        part.sides[word], costs[word] = cost.argmin(), cost.min()
    return float(costs.sum())


def _loosen(part: _Component, room: float) -> None:
    """Push apart words that touch, each pair along the axis that takes the shorter move, within the room."""
    size = len(part.words)
    for _ in range(400):
        boxes = part.boxes()
        middle = (boxes[:, 0].min() + boxes[:, 2].max()) / 2
        inward = np.maximum(middle - room / 2 - boxes[:, 0], 0) - np.maximum(boxes[:, 2] - middle - room / 2, 0)
        part.points[:, 0] += inward
        boxes = part.boxes()
        depth = _overlaps(boxes, boxes) + _GAP
        touching = (depth > 0).all(axis=2) & ~np.eye(size, dtype=bool)
        if not touching.any():
            return
        centres = boxes[:, :2] + boxes[:, 2:] + 1e-6 * np.arange(size)[:, None]
        across = depth[..., 0] < depth[..., 1]
        pushes = np.sign(centres[:, None] - centres) * (depth / 2 + 0.5) * np.stack([across, ~across], axis=2)
        part.points += 0.7 * (pushes * touching[..., None]).sum(axis=1)


def _pack(components: list[_Component], width: int) -> None:
    """Move each component to the free spot nearest the middle of the canvas."""
    stamps = [_stamp(part) for part in components]
    columns = max([width // _CELL, *(len(stamp) for stamp in stamps)])
    taken = np.zeros((columns, sum(stamp.shape[1] for stamp in stamps) + 2 * max(stamp.shape[1] for stamp in stamps)))
    for part, stamp in zip(components, stamps, strict=True):
        free = np.argwhere(signal.correlate(taken, stamp, "valid", "fft") < 0.5)
        away = (free + np.array(stamp.shape) / 2 - np.array(taken.shape) / 2) * (1, 1.6)  # fill the width first
        x, y = free[(away**2).sum(axis=1).argmin()]
        taken[x : x + stamp.shape[0], y : y + stamp.shape[1]] += stamp
        part.points += (x * _CELL, y * _CELL)


def _stamp(part: _Component) -> np.ndarray:
    """Move the component to the origin, and return the grid cells that it covers, with a moat around them."""
    part.points -= part.boxes()[:, :2].min(axis=0) - _MOAT * _CELL
    cells = (part.boxes() // _CELL).astype(int)
    covered = np.zeros(cells[:, 2:].max(axis=0) + _MOAT + 1, bool)
    for left, bottom, right, top in cells:
        covered[left : right + 1, bottom : top + 1] = True
    covered[tuple((part.along_edges(40) // _CELL).astype(int).T)] = True
    return ndimage.binary_fill_holes(ndimage.binary_dilation(covered, np.ones((3, 3)), _MOAT)).astype(float)
