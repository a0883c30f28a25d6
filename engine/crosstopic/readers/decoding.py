"""Bytes to text."""

import codecs
import re
from array import array
from collections.abc import Sequence
from typing import Any

from charset_normalizer import from_bytes

from crosstopic.errors import InputError

ENCODINGS = {
    "cp1252": "Western European, Windows", "mac_roman": "Western European, Mac", "cp1250": "Central European",
    "cp1251": "Cyrillic", "koi8_r": "Cyrillic, KOI8", "cp1253": "Greek", "cp1254": "Turkish", "cp1255": "Hebrew",
    "cp1256": "Arabic", "cp1257": "Baltic", "cp874": "Thai", "cp932": "Japanese", "euc_jp": "Japanese, EUC",
    "gb18030": "Chinese, simplified", "big5": "Chinese, traditional", "cp949": "Korean", "utf_8": "Unicode",
    "utf_16_le": "Unicode, 16 bits", "utf_16_be": "Unicode, 16 bits, big-endian",
}  # fmt: skip
# cp949 would accept Japanese too, so Korean is guessed as its stricter subset.
_GUESSED = [name.replace("cp949", "euc_kr") for name in ENCODINGS if not name.startswith("utf")]
_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\ufffd]")
# A capital, a symbol or another script right after a small letter, as in MŸller or donÕt
_BROKEN_WORD = re.compile("\ufffd|[a-z][À-ÖØ-ÞŒŠŽŸ\u0370-\u1fff\u2e80-\ud7ff]|[A-Za-z][¡-¬¯-¿ƒ†‡ˆ‰‹›„‚˜][a-z]")
_WESTERN_LEAD = 0.1
_SAMPLE = 100_000
_PIECE = 2**24


def decode(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text, with \\n for every line end, and the name of its encoding.

    `encoding` is for files that do not prove their own, so that it cannot spoil the UTF-8 files beside them.
    """
    name = _evident(data) or encoding or _guess(data)
    text = data.decode(name, "replace")
    if len(_CONTROL.findall(text[:_SAMPLE])) > 2 + len(text[:_SAMPLE]) / 50:
        cure = f"Choose another encoding than {name}." if encoding else "Save it as CSV, xlsx, PDF, Word or plain text."
        raise InputError(f"It is not text, or any format that Crosstopic reads. {cure}")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    # Files joined end to end have marks in the middle, and DOS ends a file with Ctrl-Z.
    return text.replace("\ufeff", "").replace("\x00", "").removesuffix("\x1a"), codecs.lookup(name).name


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


def is_utf_8(data: bytes) -> bool:
    return _evident(data) == "utf-8"


def _evident(data: bytes) -> str | None:
    if marked := next((name for mark, name in _MARKS.items() if data.startswith(mark)), None):
        return marked
    even, odd = data[:2000:2].count(0), data[1:2000:2].count(0)
    if max(even, odd) > len(data[:2000]) / 20:
        return "utf-16-le" if odd > even else "utf-16-be"
    if data.isascii():
        return "utf-8"
    broken, beyond_ascii = -data.count("\ufffd".encode()), 0
    pieces = (data[start : start + _PIECE] for start in range(0, len(data), _PIECE))
    for text in codecs.iterdecode(pieces, "utf-8", "replace"):
        broken += text.count("\ufffd")
        beyond_ascii += len(text) - len(text.encode("ascii", "ignore"))
    # A file cut in the middle of a character is still UTF-8.
    return "utf-8" if broken * 5 <= beyond_ascii else None


def _guess(data: bytes) -> str:
    """The detector's choice, but Western Windows for Latin text unless another is clearly better."""
    lines = b"\n".join(line for line in data.splitlines() if not line.isascii())
    lines = lines[: (lines + b"\n").find(b"\n", min(len(lines), _SAMPLE))]  # never in the middle of a character
    matches = from_bytes(lines, cp_isolation=_GUESSED, steps=20, enable_fallback=False)
    best = matches.best()
    if len(lines.decode("ascii", "ignore")) < 0.7 * len(lines):
        return best.encoding if best else "cp1252"
    # On Latin text the detector has little to go by, so it decides only among readings with the fewest broken words.
    fit = {name: match.coherence for match in matches for name in match.could_be_from_charset}
    choices = dict.fromkeys(["cp1252", "mac_roman", *fit])
    broken = {name: len(_BROKEN_WORD.findall(lines.decode(name, "replace"))) for name in choices}
    return min(choices, key=lambda name: (broken[name], -fit.get(name, 0) - (name == "cp1252") * _WESTERN_LEAD))
