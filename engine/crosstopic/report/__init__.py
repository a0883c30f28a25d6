"""Results as files: tables, figures for a paper, and a report that opens offline."""

from crosstopic.report.catalogue import all_tables, methods_text
from crosstopic.report.outputs import write_outputs
from crosstopic.subjects.results import Results

__all__ = ["Results", "all_tables", "methods_text", "write_outputs"]
