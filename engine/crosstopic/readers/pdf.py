"""The text layer of a PDF, without what the printer added to each page."""

import re
import threading
import unicodedata
from collections import Counter

import pypdfium2

from crosstopic.errors import InputError
from crosstopic.readers.table import Table, one_document

_PDFIUM = threading.Lock()  # PDFium is not thread-safe, and each visitor of the app has a thread
_BREAK = "\ufffe"  # PDFium's mark for a hyphen at the end of a line
_MARGIN = 3  # lines at the top and at the foot of a page
_RECURRING = 0.4  # of the pages, since left and right pages often have different heads
_PAGE_NUMBER = re.compile(
    r"(?i)\W*(?:page|p\.|seite|página)? ?(?:\d{1,4}|[ivx]{1,5})(?: ?(?:of|/|von|de|sur) ?\d+)?\W*"
)
_CJK = "[\u3001-\u30ff\u3400-\u9fff\uff01-\uff65]"
_GAP = re.compile(rf"(?<={_CJK})(?:[ \t]+|[ \t]*\n[ \t]*)(?={_CJK})")  # from justified type, or the end of a line
_UNMAPPED = re.compile("[\x00\x01\x03-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_FEWEST_VOWELS = 0.28  # of Latin letters. English has about 0.4, and about half of that when its letters are shifted


def read_pdf(data: bytes) -> Table:
    try:
        with _PDFIUM, pypdfium2.PdfDocument(data) as pdf:
            pages = [page.get_textpage().get_text_range() for page in pdf]
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise InputError("The PDF is encrypted. Save a copy without a password.") from error
        raise InputError("The PDF is damaged or incomplete. Download it again.") from error
    if not any(re.search(r"\w", page) for page in pages):
        raise InputError("The PDF has no text, so it is probably a scan. Run it through OCR first.")
    garbled = [number for number, page in enumerate(pages, 1) if _is_garbled(page)]
    if 2 * len(garbled) > sum(bool(page.strip()) for page in pages):
        raise InputError(
            "The PDF's fonts do not say which letters they draw, so its text is garbled. Run it through OCR first."
        )
    pages = [page for number, page in enumerate(pages, 1) if number not in garbled]
    lines = [list(filter(str.strip, re.sub("[\x02\ufffe]", _BREAK + "\n", page).splitlines())) for page in pages]
    text = "\n\n".join("\n".join(page) for page in _without_margins(lines) if page)
    table = one_document("PDF", _GAP.sub("", re.sub(rf"{_BREAK}\n*|(?<=[^\W\d])-\n\n(?=[a-zà-ÿ])", "", text)))
    if garbled:
        table.warning = (
            f"{len(garbled):,} of its pages were left out, from page {garbled[0]:,} on, since their fonts give garbled "
            "text. To read them, run it through OCR first."
        )
    return table


def _is_garbled(page: str) -> bool:
    """A font without a map to Unicode gives codes that are no letters, or letters that make no words."""
    if len(page) < 60:
        return False
    if len(_UNMAPPED.findall(page)) > len(page) / 3:
        return True
    words = "".join(re.findall(r"[^\W\d_]{3,}", page))
    if len(re.findall("[À-ÿ]", words)) > max(40, 0.7 * len(words)):  # another script's bytes, taken for Latin letters
        return True
    latin = re.findall("[a-z]", unicodedata.normalize("NFD", words.lower()))
    vowels = sum(letter in "aeiouy" for letter in latin)
    if len(latin) < max(80, len(words) / 2):
        return False
    is_running = len(re.findall(r"[ \t]", page)) < len(page) / 15 or len(latin) > len(page) / 3  # no table of codes
    return is_running and vowels < _FEWEST_VOWELS * len(latin)


def _without_margins(pages: list[list[str]]) -> list[list[str]]:
    """Peel page numbers, and lines that many pages have at that end, off both ends of each page."""
    bodies = [list(page) for page in pages]
    for end, margin in ((0, slice(_MARGIN)), (-1, slice(-_MARGIN, None))):
        seen = Counter(shape for page in pages for shape in set(map(_shape, page[margin])))
        running = {shape for shape, times in seen.items() if times >= max(2, _RECURRING * len(pages))}
        for body in bodies:
            for _ in range(_MARGIN):
                if len(body) > 1 and (_shape(body[end]) in running or _PAGE_NUMBER.fullmatch(body[end])):
                    body.pop(end)
    return bodies


def _shape(line: str) -> str:
    """A running head may hold the page's number."""
    return " ".join(re.sub(r"\d+", " ", line).split())
