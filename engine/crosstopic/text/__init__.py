"""Collection -> Counts: clean, split into words, choose terms, count. `pipeline` runs the steps."""

from crosstopic.text.counting import count_like, term_spans
from crosstopic.text.options import TextOptions
from crosstopic.text.pipeline import prepare, prepare_with

__all__ = ["TextOptions", "count_like", "prepare", "prepare_with", "term_spans"]
