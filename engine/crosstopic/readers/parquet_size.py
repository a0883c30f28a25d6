"""What a Parquet table takes once it is read.

Its metadata do not tell: a text that every row repeats is stored, and counted, only once. So the table is read in
small batches, with its texts left as dictionaries, and only until it proves too large.
"""

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet

_CELL_BYTES = 8
_ROWS = 4096
_ROWS_WRITTEN_OUT = 4  # for encodings that cannot be read as dictionaries


def parquet_size(data: bytes, most: int) -> int:
    """Bytes, or some number over `most`."""
    about = parquet.read_metadata(pa.BufferReader(data))
    groups = [about.row_group(group) for group in range(about.num_row_groups)]
    chunks = [group.column(column) for group in groups for column in range(group.num_columns)]
    widths = [max(about.schema.column(column).length or 0, _CELL_BYTES) for column in range(about.num_columns)]
    claimed = max(
        sum(chunk.total_uncompressed_size for chunk in chunks),
        sum(chunk.num_values * widths[place % len(widths)] for place, chunk in enumerate(chunks)),
        about.num_rows * sum(widths),
    )
    if claimed > most:  # a claim is believed only against the file
        return claimed
    texts = [chunk for chunk in chunks if chunk.physical_type == "BYTE_ARRAY"]
    delta = {chunk.path_in_schema for chunk in texts if any("DELTA" in name for name in chunk.encodings)}
    coded = sorted({chunk.path_in_schema for chunk in texts} - delta)
    file, size = parquet.ParquetFile(pa.BufferReader(data), read_dictionary=coded, pre_buffer=False), 0
    for group in range(len(groups)):
        for batch in file.iter_batches(_ROWS_WRITTEN_OUT if delta else _ROWS, [group], use_threads=False):
            if (size := size + sum(map(_size, batch.columns))) > most:
                return size
    return size


def _size(cells: pa.Array) -> int:
    own = _CELL_BYTES * len(cells)
    if isinstance(cells, pa.ExtensionArray):
        return _size(cells.storage)
    if isinstance(cells, pa.DictionaryArray):
        return own + (pc.sum(pc.binary_length(cells.dictionary).take(cells.indices)).as_py() or 0)
    if isinstance(cells, pa.StructArray):
        return own + sum(map(_size, cells.flatten()))
    return own + _size(cells.values) if pa.types.is_nested(cells.type) else max(own, cells.nbytes)
