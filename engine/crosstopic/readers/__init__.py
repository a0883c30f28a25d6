"""Files -> Collection. `collect` runs the steps, `formats` recognises a file, and each format has a module."""

from crosstopic.readers.collect import read, read_sources
from crosstopic.readers.options import ReadOptions
from crosstopic.readers.source import Source, gather

__all__ = ["ReadOptions", "Source", "gather", "read", "read_sources"]
