"""Bytes to text."""

import codecs
import re
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import chardet
from ftfy.badness import is_bad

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
# chardet gave 0.05 or more to sentences that it got right, and about 0.01 or less to broken German and Russian UTF-8.
_SURE = 0.03
_CLOSE = 0.85  # of the best confidence. For "café" and "naïve", the right answer has 0.96 of that of a wrong one


@dataclass(frozen=True)
class Encoding:
    """name: the codec. note: what the user should know of it. is_doubtful: she should be asked."""

    name: str
    note: str = ""
    is_doubtful: bool = False


def encoding_of(data: bytes, chosen: str | None = None) -> Encoding:
    """chardet's answer. `chosen` is for files that are not Unicode, so that it cannot spoil those beside them."""
    best, *others = chardet.detect_all(
        data, ignore_threshold=True, max_bytes=len(data) or 1, include_encodings=_CANDIDATES, compat_names=False
    )
    name = codecs.lookup(best["encoding"] or "utf-8").name.replace("ascii", "utf-8").removesuffix("-sig")
    if chosen and not (best["encoding"] and name.startswith("utf")):
        return Encoding(codecs.lookup(chosen).name)
    if name.startswith("utf"):
        return Encoding(name)
    found = re.search(rb"[\x80-\xff]", data)
    start = max(data.rfind(b"\n", 0, found.start()) + 1, found.start() - 30) if found else 0
    line = data[start : start + 90].splitlines()[0]
    close = [other["encoding"] for other in others if other["confidence"] > _CLOSE * best["confidence"]]
    rivals = [codecs.lookup(rival).name for rival in close[:3] if rival]
    readings = {_text(line, one).strip(): one for one in reversed([name, *rivals])}
    is_clear = len(readings) == 1 or name == "cp1252"  # which is far commoner than any that comes close to it
    if is_clear and best["confidence"] >= _SURE and not is_bad(_text(line, name)):
        shown = f"Its encoding was guessed to be {name}, which gives “{_text(line, name).strip()}”."
        return Encoding(name, f"{shown} If letters look wrong, choose another.")
    choices = "; ".join(f"{one} gives “{text}”" for text, one in reversed(readings.items()))
    question = f"{choices}; utf-8 gives “{_text(line, 'utf-8').strip()}”. Which is right? Choose it as the encoding."
    return Encoding(name, f"Its encoding was guessed to be {name}, but that is doubtful: {question}", True)


def encodings_offered(question: str) -> list[str]:
    """Those between which a doubtful guess asks the user to choose, as `ENCODINGS` spells them."""
    return [name for name in ENCODINGS if f" {codecs.lookup(name).name} gives “" in question]


def decode(data: bytes, name: str) -> str:
    """The text in this encoding, with \\n for every line end."""
    sample = data[:_SAMPLE].decode(name, "replace")
    if len(_CONTROL.findall(sample)) > 3 + len(sample) / 50:
        raise InputError(
            "It is not text, or any format that Crosstopic reads. Save it as CSV, xlsx, PDF, Word or plain text, "
            f"or choose another encoding than {name}."
        )
    return _text(data, name)


def _text(data: bytes, name: str) -> str:
    text = data.decode(name, "replace")
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    # Files joined end to end have marks in the middle, and DOS ends a file with Ctrl-Z.
    return text.replace("\ufeff", "").replace("\x00", "").removesuffix("\x1a")


class Lines(Sequence[str]):
    """The lines of a UTF-8 file as `decode` would give them, each made when it is asked for.

    As one string a file can take four bytes for each letter, and as a list of lines it would be there twice.
    """

    def __init__(self, data: bytes) -> None:
        self._data = re.sub(rb"\r\r\n|\r\n?", b"\n", data) if re.search(rb"\r(?!\n)", data) else data
        self._starts = array("q", [0, *(found.end() for found in re.finditer(b"\n", self._data)), len(self._data)])

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, place: Any) -> Any:
        if isinstance(place, slice):
            return [self[line] for line in range(len(self))[place]]
        return _text(self._data[self._starts[place] : self._starts[place + 1]].rstrip(b"\r\n"), "utf-8") + "\n"
