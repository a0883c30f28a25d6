"""Progress callbacks. Long work calls one often; the callback cancels it by raising `Cancelled`."""

from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Called with the fraction done (0 to 1) and a short description of the current stage."""


def progress_between(progress: Progress | None, start: float = 0.0, end: float = 1.0) -> Progress:
    """A callback for one stage, whose 0 to 1 fills `start` to `end` of the whole. Silent for None."""

    def report(fraction: float, stage: str) -> None:
        if progress is not None:
            progress(start + (end - start) * min(fraction, 1.0), stage)

    return report


def stages(progress: Progress | None, count: int) -> list[Progress]:
    """Callbacks for `count` stages of equal length."""
    return [progress_between(progress, done / count, (done + 1) / count) for done in range(count)]
