"""The most that reading accepts. A table of a million abstracts is about 1,300 MB."""

from crosstopic.errors import InputError

MB = 2**20
FILE_BYTES = 2000 * MB
UNPACKED_BYTES = 2000 * MB  # of one archive, with everything nested in it
ARCHIVE_ENTRIES = 200_000
ARCHIVE_DEPTH = 3
COLUMNS = 2000
CELLS = 100_000_000
SHEET_CELLS = 25_000_000  # a workbook's cells take more memory than those of a text
REPEATED_BYTES = 200 * MB  # of an ods file, in which a row may stand for a million


class TooLarge(InputError):
    """The files together are past a shared server's limit, so none of them is read."""

    def __init__(self, most: int) -> None:
        super().__init__(
            f"This server reads at most {most // 10**6:,} MB for a project, once unpacked. "
            "Upload less, or run Crosstopic on your own computer."
        )
