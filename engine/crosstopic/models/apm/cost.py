"""The time and memory that a fit will take, estimated from the shape of the counts."""

from crosstopic.data.corpus import Counts
from crosstopic.data.matrices import holders
from crosstopic.models.apm.candidates import is_screened
from crosstopic.models.apm.options import GraphOptions
from crosstopic.models.apm.problem import frequent_terms
from crosstopic.models.apm.solver import leading_words
from crosstopic.models.sizes import Cost, evidence_rows
from crosstopic.runtime.threads import thread_count


def estimate_cost(
    counts: Counts, n_topics: int, n_terms: int = 500, objective: str = "anchored", n_jobs: int | None = None
) -> Cost:
    """Rough figures for a fit from a start, with the kernels already compiled.

    The rates were measured on the machine of docs/benchmarks.md. Time also depends on the number of rounds.
    """
    columns = frequent_terms(counts.matrix, n_terms)
    n, p, entries = counts.matrix.shape[0], len(columns), int(holders(counts.matrix)[columns].sum())
    if (rows := evidence_rows(counts)) is not None:
        n, entries = len(rows), entries * len(rows) // n
    n_threads = thread_count(n_jobs)
    if is_screened(p, n_topics, GraphOptions(objective=objective)):
        leading = leading_words(n, p)
        per_cell = 25 + 14 * n_topics if p > leading else 50 + 4.5 * n_topics  # nanoseconds
        seconds = n * (14 * leading + 2 * p * (p > leading)) * per_cell * 1e-9
        return Cost(0.2 + seconds / min(n_threads, 8) ** 0.8, 150 * entries + 150 * n * n_topics + 2000 * n * n_threads)
    # Rare words get many edges, as the chance meetings of two of them look like dependence.
    n_edges = p * min(p * n_topics / 100, 300)
    a_round = p * (n * (30 + 4 * n_topics + 0.25 * n_topics**2) + 0.06 * entries * n_topics) * 1e-9 + p * 1e-4
    rounds = 200 if objective == "published" else 14  # the published one also searches for λ
    per_thread = 64 * (28 * n + 6 * p * n_topics)  # a block of words: their states, residuals and gradients
    memory = 100 * entries + 100 * n * n_topics + 250 * n_edges + n_threads * per_thread
    return Cost(0.2 + rounds * a_round / min(n_threads, 8) ** 0.8, memory)
