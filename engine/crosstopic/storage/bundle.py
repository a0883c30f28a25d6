"""One file format for everything stored: a ZIP of one JSON manifest, .npy arrays and Parquet tables.

Nothing is pickled, so reading runs no code. The ZIP's checksums reveal damage.
"""

import dataclasses
import json
import math
import os
import zipfile
from contextlib import nullcontext
from pathlib import Path
from typing import IO, Any

import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from crosstopic.data.corpus import Collection, Counts
from crosstopic.errors import CrosstopicError, Damaged, StoreError
from crosstopic.readers.parquet_size import parquet_size
from crosstopic.runtime.files import patiently, replacing

FORMAT_VERSION = 3
PathOrFile = str | os.PathLike[str] | IO[bytes]
_ROWS_AT_ONCE = 100_000
_RECORDS = {"Collection": Collection, "Counts": Counts}


@dataclasses.dataclass
class Budget:
    """The bytes that a file from elsewhere may still take. Each part is paid for before it is read, and each time."""

    left: int
    refusal: str

    def spend(self, size: int) -> None:
        self.left -= size
        if self.left < 0:
            raise StoreError(self.refusal)


def write_bundle(path: PathOrFile, kind: str, value: Any, durable: bool = False) -> None:
    """Store JSON values, bytes, arrays, sparse matrices, tables, graphs, collections and counts, nested freely."""
    target = replacing(path, durable) if isinstance(path, str | os.PathLike) else nullcontext(path)
    with target as file, zipfile.ZipFile(file, "w") as archive:
        manifest = {"format": "crosstopic", "version": FORMAT_VERSION, "kind": kind}
        manifest["value"] = _pack(value, archive)
        archive.writestr(zipfile.ZipInfo("manifest.json"), json.dumps(manifest))


def read_bundle(path: PathOrFile, kind: str, budget: Budget | None = None) -> Any:
    """The value that `write_bundle` stored under this kind. Tuples come back as lists."""
    name = file_name(path)
    try:
        with patiently(lambda: zipfile.ZipFile(path)) as archive:
            if any(part.compress_type != zipfile.ZIP_STORED for part in archive.infolist()):
                raise ValueError("bundles are never compressed, so that their size is what it seems")
            manifest = parse_json(archive.read("manifest.json"), budget)
            if manifest["version"] > FORMAT_VERSION:
                raise StoreError(f"{name} was saved by a newer Crosstopic. Update Crosstopic to open it.")
            if manifest["kind"] != kind:
                raise Damaged(f"{name} holds a saved {manifest['kind']}, not {kind}. Choose another file.")
            return _unpack(manifest["value"], archive, budget)
    except (CrosstopicError, MemoryError):
        raise
    except FileNotFoundError as error:
        raise Damaged(f"There is no file {path}. Check the path.") from error
    except PermissionError as error:
        raise StoreError(f"Could not read {path}: {error.strerror}. Check its permissions.") from error
    except Exception as error:  # each of the four parsers has its own ways to fail on foreign bytes
        raise Damaged(f"{name} is damaged or is not a Crosstopic file. Get a fresh copy of it.") from error


def parse_json(text: bytes, budget: Budget | None) -> Any:
    if budget:
        budget.spend(json_size(text))
    return json.loads(text)


def json_size(text: bytes) -> int:
    """About what it takes once parsed: "[]," is three bytes, and becomes a list of sixty."""
    return len(text) + 60 * sum(map(text.count, (b",", b"[", b"{")))


def file_name(path: PathOrFile) -> str:
    """For messages."""
    return Path(path if isinstance(path, str | os.PathLike) else str(getattr(path, "name", "The file"))).name


def _pack(value: Any, archive: zipfile.ZipFile) -> Any:
    """JSON for `value`. Whatever is not a scalar or a list becomes {type: content}."""
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, list | tuple):
        return [_pack(item, archive) for item in value]
    if isinstance(value, dict):
        return {"dict": {key: _pack(item, archive) for key, item in value.items()}}
    if isinstance(value, Collection | Counts):
        fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        return {type(value).__name__: _pack(fields, archive)}
    if isinstance(value, nx.Graph):
        return {"graph": _pack([list(value.nodes), list(value.edges)], archive)}
    if sparse.issparse(value):
        rows = value.tocsr()
        return {"csr": _pack([rows.data, rows.indices, rows.indptr, rows.shape], archive)}
    if isinstance(value, np.ndarray | pd.DataFrame | bytes):
        return _write_member(value, archive)
    return value


def _write_member(value: np.ndarray | pd.DataFrame | bytes, archive: zipfile.ZipFile) -> dict[str, str]:
    form = "npy" if isinstance(value, np.ndarray) else "bytes" if isinstance(value, bytes) else "parquet"
    name = f"{len(archive.filelist)}.{form}"
    with archive.open(zipfile.ZipInfo(name), "w", force_zip64=True) as member:
        if isinstance(value, np.ndarray):
            np.lib.format.write_array(member, value, allow_pickle=False)
        elif isinstance(value, bytes):
            member.write(value)
        else:
            value.to_parquet(member, row_group_size=_ROWS_AT_ONCE)
    return {form: name}


def _unpack(packed: Any, archive: zipfile.ZipFile, budget: Budget | None) -> Any:
    if isinstance(packed, list):
        return [_unpack(item, archive, budget) for item in packed]
    if not isinstance(packed, dict):
        return packed
    ((form, content),) = packed.items()
    if form == "dict":
        return {key: _unpack(item, archive, budget) for key, item in content.items()}
    if form in ("npy", "parquet", "bytes"):
        if budget:
            budget.spend(_member_size(form, archive, content, budget.left))
        with archive.open(content) as member:
            return _read_member(form, member)
    parts = _unpack(content, archive, budget)
    if form == "graph":
        graph = nx.Graph()
        graph.add_nodes_from(parts[0])
        graph.add_edges_from(parts[1])
        return graph
    if form == "csr":
        matrix = sparse.csr_matrix(tuple(parts[:3]), shape=tuple(parts[3]))
        matrix.check_format()  # kernels trust the indices
        return matrix
    return _RECORDS[form](**parts)


def _member_size(form: str, archive: zipfile.ZipFile, name: str, most: int) -> int:
    stored = archive.getinfo(name).compress_size
    if form != "npy":
        return max(stored, parquet_size(archive.read(name), most) if form == "parquet" else 0)
    with archive.open(name) as member:
        is_first = np.lib.format.read_magic(member) == (1, 0)
        shape, _, kind = (np.lib.format.read_array_header_1_0 if is_first else np.lib.format.read_array_header_2_0)(
            member
        )
    return max(stored, math.prod(max(side, 1) for side in shape) * max(kind.itemsize, 1))


def _read_member(form: str, member: IO[bytes]) -> Any:
    if form == "npy":
        array = np.lib.format.read_array(member, allow_pickle=False)
        member.read()  # the checksum is compared at the end
        return array
    if form == "bytes":
        return member.read()
    # Threads would unpack several parts at once, which for a moment takes twice the memory.
    return pd.read_parquet(pa.BufferReader(member.read()), use_threads=False, pre_buffer=False)
