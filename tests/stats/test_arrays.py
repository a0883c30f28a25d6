"""The statistics against plain NumPy, SciPy and brute force."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse, stats

from crosstopic.runtime.threads import threads
from crosstopic.stats.attribution import LEAST_SHARE, attribute
from crosstopic.stats.distances import Rates, measure
from crosstopic.stats.distinctive import Table, contrasts, deviance_score
from crosstopic.stats.mix import Mix
from crosstopic.stats.shares import Z_95, share_intervals, wilson
from crosstopic.stats.shuffles import discoveries, group_sums, labellings
from crosstopic.stats.units import make_cells


def random_counts(rows=24, terms=9, seed=0):
    random = np.random.default_rng(seed)
    return sparse.csr_matrix(random.poisson(random.gamma(2, 2, (rows, terms))).astype(float))


def lengths(counts):
    return np.asarray(counts.sum(axis=1)).ravel()


def test_attribution_equals_a_dense_one_without_its_smallest_shares():
    random, counts = np.random.default_rng(0), random_counts()
    theta, beta = random.dirichlet(np.full(4, 0.5), 24), random.dirichlet(np.ones(9), 4)
    shares = theta[:, :, None] * beta / (theta @ beta)[:, None]
    expected = counts.toarray()[:, None] * np.where(shares >= LEAST_SHARE, shares, 0)
    found = np.stack([topic.toarray() for topic in attribute(counts, theta, beta)], axis=1)
    np.testing.assert_allclose(found, expected, rtol=1e-4)
    assert (shares < LEAST_SHARE).any()


def test_group_sums_equal_plain_sums_under_every_labelling():
    counts, labels = random_counts(), labellings(np.arange(24) % 3, entries=10**9)
    y, n = counts.toarray(), lengths(counts)[:, None]
    (sums,) = group_sums(counts, n[:, 0], labels, 3)
    assert (len(labels), labels[0].tolist()) == (20, [0, 1, 2] * 8)
    for name, values in {"y": y, "yy": y * y, "yn": y * n, "n": n, "nn": n * n}.items():
        expected = [[values[labelling == group].sum(axis=0) for group in range(3)] for labelling in labels]
        np.testing.assert_allclose(getattr(sums, name), expected)


def test_without_bursts_the_score_is_the_g_test_of_the_split():
    uses = sparse.csr_matrix(np.array([1.0] * 20 + [0] * 80 + [1] * 15 + [0] * 285)[:, None])
    (sums,) = group_sums(uses, np.full(400, 100.0), np.repeat([0, 1], [100, 300])[None].astype(np.int32), 2)
    expected = stats.power_divergence([20, 15], [35 / 4, 35 * 3 / 4], lambda_="log-likelihood").statistic
    np.testing.assert_allclose(deviance_score(sums, sums.y).ravel(), [expected, -expected])


def test_wilson_and_the_false_discovery_rule_match_scipy():
    expected = stats.binomtest(7, 40).proportion_ci(method="wilson")
    assert wilson(np.array(7 / 40), np.array(40), Z_95) == pytest.approx(tuple(expected))
    p = np.random.default_rng(0).random(500) ** 3
    assert 0 < discoveries(p).sum() < (p < 0.05).sum()
    np.testing.assert_array_equal(discoveries(p), stats.false_discovery_control(p) <= 0.05)


def flags(counts, sizes, groups, units=None):
    table = Table(sparse.csr_matrix(counts, dtype=float), sizes, np.ones(groups.max() + 1, bool))
    return contrasts([table], np.arange(len(groups)) if units is None else units, groups, sizes)[0]


@pytest.mark.parametrize("others", [[0] * 500, [1] * 500 + [0] * 4500])
def test_twenty_repeats_in_one_unit_are_no_evidence_but_twenty_units_are(others):
    groups, sizes = np.repeat([0, 1], [40, len(others)]), np.full(40 + len(others), 100.0)
    spread = np.array([1] * 20 + [0] * 20 + others)[:, None]
    assert not flags(np.array([20] + [0] * 39 + others)[:, None], sizes, groups).significant.any()
    assert flags(spread, sizes, groups).sure[0, 0]
    one_author = np.where(np.arange(len(groups)) < 20, 0, np.arange(len(groups)))
    assert not flags(spread, sizes, groups, one_author).significant.any()


@pytest.mark.parametrize("sizes", [(12, 12, 12), (3, 8, 30), (300, 300)])
def test_among_planted_terms_at_most_one_flag_in_twenty_is_false(sizes):
    groups, false, found = np.repeat(np.arange(len(sizes)), sizes), [], []
    for seed in range(15):
        random = np.random.default_rng(seed)
        words = random.lognormal(np.log(24_000 / len(groups)), 0.4, len(groups))
        rates = np.full((len(groups), 200), 0.004) * random.gamma(3, 1 / 3, (len(groups), 200))
        rates[groups == 1, :20] *= 5
        flagged = flags(random.poisson(rates * words[:, None]), words, groups).significant
        false.append(flagged[:, 20:].sum() / max(flagged.sum(), 1))
        found.append(flagged[1, :20].mean())
    assert np.mean(false) <= 0.07
    assert np.mean(found) > 0.6


@pytest.mark.parametrize(("share", "documents"), [(0.3, 20), (0.3, 400), (0.02, 400)])
def test_share_intervals_hold_for_rare_topics_and_uneven_lengths(share, documents):
    random, groups = np.random.default_rng(0), np.repeat(np.arange(1000), documents)
    sizes = random.lognormal(4, 0.7, len(groups)).round()
    words = sizes * random.beta(share * 1.5, (1 - share) * 1.5, len(groups))
    _, low, high = share_intervals(words[:, None], sizes, groups, 1000)
    assert 0.90 <= np.mean((low <= share) & (share <= high)) <= 0.99


def test_little_evidence_gives_wide_intervals_inside_zero_to_one():
    share, low, high = share_intervals(np.zeros((11, 1)), np.full(11, 50), np.array([0] + [1] * 10), 2)
    assert share.tolist() == low.tolist() == [[0], [0]]
    assert high[0] == 1
    assert 0.05 < high[1] < 0.5


def brute_distances(rates, cells, z):
    """The plain regression, fitted again without each cell."""
    kept = rates.sizes > 0
    n, unit, X = rates.sizes[kept], cells.unit[kept], np.column_stack([np.eye(3)[cells.group[kept]], z])
    u = rates.counts.toarray()[kept] - np.outer(n, rates.common)
    ridge = np.diag([0, 0, 0, *[n @ n / n.sum()] * z.shape[1]])

    def solver(rows):
        return np.linalg.solve((X[rows].T * n[rows]) @ X[rows] + ridge, X[rows].T)

    others = ~np.eye(len(n), dtype=bool)
    surprises = np.array([u[c] - n[c] * X[c] @ solver(others[c]) @ u[others[c]] for c in range(len(n))])
    A, noise = solver(slice(None))[:3], (u * rates.weights) @ surprises.T * (unit[:, None] == unit)
    G = (A @ u * rates.weights) @ (A @ u).T - A @ noise @ A.T
    return np.diag(G)[:, None] + np.diag(G) - G - G.T


@pytest.mark.parametrize("with_mix", [False, True])
@pytest.mark.parametrize("crossed", [False, True])
def test_distances_equal_brute_force_where_some_cells_lack_the_topic(crossed, with_mix):
    groups, counts = np.arange(90) % 3, sparse.diags((np.arange(90) >= 6) * 1.0) @ random_counts(90)
    cells = make_cells(np.arange(90) // 2 if crossed else np.arange(90), groups, np.ones(90), 3)
    rates, z = Rates.of(counts, lengths(counts), cells), np.zeros((84, 0))
    if with_mix:
        mixes = np.random.default_rng(0).random((90, 2)) + groups[:, None] / 3
        rates = replace(rates, mix=Mix.of(mixes, lengths(counts), cells))
        n = rates.sizes[rates.sizes > 0]
        z = rates.mix.take(np.flatnonzero(rates.sizes)).directions(n)
        np.testing.assert_allclose((z.T * n) @ z / n.sum(), np.eye(2), atol=1e-9)
    assert rates.weights @ rates.common**2 == pytest.approx(1)
    np.testing.assert_allclose(measure(rates, cells).value, brute_distances(rates, cells, z), atol=1e-10)


@pytest.mark.parametrize("sizes", [(3, 3, 3), (3, 5, 200), (10, 20, 400), (100, 100, 100)])
@pytest.mark.parametrize("themes", [2, 30])
def test_samples_of_one_source_are_told_apart_at_most_once_in_twenty(sizes, themes):
    """Units differ in length and in their theme. With two themes the noise has one direction, and is most skewed."""
    random, groups, alarms = np.random.default_rng(0), np.repeat([0, 1, 2], sizes), 0
    sources = random.dirichlet(np.full(80, 0.5), themes)
    for _ in range(100):
        words = random.lognormal(4, 0.7, (len(groups), 1))
        counts = sparse.csr_matrix(random.poisson(words * sources[random.integers(themes, size=len(groups))]) * 1.0)
        cells = make_cells(np.arange(len(groups)), groups, lengths(counts), 3)
        alarms += measure(Rates.of(counts, lengths(counts), cells), cells).are_apart(3).any()
    assert alarms <= 5


@pytest.mark.parametrize(("alike", "is_found"), [(2, False), (4, True)])
def test_a_small_group_is_judged_by_all_the_topics_that_chance_could_have_given_it(alike, is_found):
    """Each of 60 topics has 12 documents, of which a few share a term. The small group has those of the first topic,
    and too little of any other to be tested. Chance would give it two such in some topic, but hardly four."""
    topic, place = np.divmod(np.arange(720), 12)
    groups = np.where(topic == 0, place < alike, (place == 11) & (topic < 48)).astype(int)
    counts = np.where(place[:, None] < alike, [30.0, 70.0], [0.0, 100.0])
    tables = [
        Table(sparse.csr_matrix(counts * (topic == own)[:, None]), None, np.full(2, own == 0), least_size=200)
        for own in range(60)
    ]
    found = contrasts(tables, np.arange(720), groups, np.full(720, 100.0))
    assert found[0].significant[1, 0] == is_found
    assert not any(other.significant.any() for other in found[1:])


def test_tests_of_terms_do_not_depend_on_pieces_or_threads(monkeypatch):
    groups, sizes = np.arange(60) % 3, np.full(60, 200.0)
    tables = [Table(random_counts(60, 25, seed), sizes, np.ones(3, bool)) for seed in range(4)]
    whole = contrasts(tables, np.arange(60), groups, sizes)
    monkeypatch.setattr("crosstopic.stats.shuffles._SUMS_AT_ONCE", 4000)
    with threads(3) as run:
        in_pieces = contrasts(tables, np.arange(60), groups, sizes, run)
    np.testing.assert_equal([vars(result) for result in in_pieces], [vars(result) for result in whole])


@pytest.mark.parametrize("sizes", [(15, 15), (15, 300), (300, 300)])
def test_the_distance_does_not_depend_on_size_and_its_intervals_cover(sizes):
    random, groups = np.random.default_rng(0), np.repeat([0, 1], sizes)
    sources = random.dirichlet(np.full(60, 8), 2)
    values, covered = [], []
    for _ in range(200):
        counts = sparse.csr_matrix(random.poisson(80 * sources[groups] * random.gamma(4, 1 / 4, (len(groups), 60))))
        cells = make_cells(np.arange(len(groups)), groups, lengths(counts), 2)
        rates = Rates.of(counts.astype(float), lengths(counts), cells, common=sources.mean(axis=0))
        truth, found = rates.weights @ (sources[0] - sources[1]) ** 2, measure(rates, cells)
        values.append(found.value[0, 1])
        covered.append(found.interval()[0][0, 1] <= truth <= found.interval()[1][0, 1])
    assert np.mean(values) == pytest.approx(truth, rel=0.06)
    assert np.mean(covered) >= 0.92
