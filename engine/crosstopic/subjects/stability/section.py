"""The stability check in the methods text. Its numbers are a column of the table of topics."""

from crosstopic.subjects.section import Section

_METHOD = "A topic's stability is its mean overlap with its counterpart in fits from other seeds."
SECTION = Section(65, methods=lambda results: [] if results.stability is None else [_METHOD])
