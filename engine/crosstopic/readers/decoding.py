"""Bytes to text."""

import codecs
import re
from array import array
from collections.abc import Sequence
from typing import Any

import chardet

from crosstopic.errors import InputError

ENCODINGS = {
    "cp1252": "Western European, Windows", "mac_roman": "Western European, Mac", "cp1250": "Central European",
    "cp1251": "Cyrillic", "koi8_r": "Cyrillic, KOI8", "cp1253": "Greek", "cp1254": "Turkish", "cp1255": "Hebrew",
    "cp1256": "Arabic", "cp1257": "Baltic", "cp874": "Thai", "cp932": "Japanese", "euc_jp": "Japanese, EUC",
    "gb18030": "Chinese, simplified", "big5": "Chinese, traditional", "cp949": "Korean", "utf_8": "Unicode",
    "utf_16_le": "Unicode, 16 bits", "utf_16_be": "Unicode, 16 bits, big-endian",
}  # fmt: skip
_CANDIDATES = [*ENCODINGS, "ascii", "utf-8-sig", "utf-16", "utf-32", "utf-32-le", "utf-32-be"]
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\ufffd]")
_SAMPLE = 100_000


def encoding_of(data: bytes, chosen: str | None = None) -> str:
    """`chosen` is for files that are not Unicode, so that it cannot spoil the UTF-8 files beside them."""
    found = chardet.detect(data, max_bytes=len(data) or 1, include_encodings=_CANDIDATES, compat_names=False)[
        "encoding"
    ]
    name = codecs.lookup(found or "utf-8").name.replace("ascii", "utf-8").removesuffix("-sig")
    return codecs.lookup(chosen).name if chosen and not (found and name.startswith("utf")) else name


def text_of(data: bytes, chosen: str | None = None) -> tuple[str, str]:
    name = encoding_of(data, chosen)
    return decode(data, name), name


def decode(data: bytes, name: str) -> str:
    """The text in this encoding, with \\n for every line end."""
    text = data.decode(name, "replace")
    if len(_CONTROL.findall(text[:_SAMPLE])) > 2 + len(text[:_SAMPLE]) / 50:
        raise InputError(
            "It is not text, or any format that Crosstopic reads. Save it as CSV, xlsx, PDF, Word or plain text, "
            f"or choose another encoding than {name}."
        )
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    # Files joined end to end have marks in the middle, and DOS ends a file with Ctrl-Z.
    return text.replace("\ufeff", "").replace("\x00", "").removesuffix("\x1a")


class Lines(Sequence[str]):
    """The lines of a UTF-8 file as `decode` would give them, each made when it is asked for.

    As one string a file can take four bytes for each letter, and as a list of lines it would be there twice.
    """

    def __init__(self, data: bytes) -> None:
        self._data = data if data.count(b"\r") == data.count(b"\r\n") else re.sub(rb"\r\r\n|\r\n?", b"\n", data)
        self._starts = array("q", [0, *(found.end() for found in re.finditer(b"\n", self._data)), len(self._data)])

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, place: Any) -> Any:
        if isinstance(place, slice):
            return [self[line] for line in range(len(self))[place]]
        line = self._data[self._starts[place] : self._starts[place + 1]].decode("utf-8", "replace")
        return line.rstrip("\r\n\x1a").replace("\ufeff", "").replace("\x00", "") + "\n"
