"""The text layer of a PDF, without what the printer added to each page."""

import re
import threading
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
    lines = [list(filter(str.strip, re.sub("[\x02\ufffe]", _BREAK + "\n", page).splitlines())) for page in pages]
    text = "\n\n".join("\n".join(page) for page in _without_margins(lines) if page)
    return one_document("PDF", re.sub(rf"{_BREAK}\n*|(?<=[^\W\d])-\n\n(?=[a-zà-ÿ])", "", text))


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
