"""Downloads from Europresse and Eureka: one web page of many articles, whose parts are marked by their classes."""

import re

from crosstopic.readers.prose import page_text
from crosstopic.readers.table import Table, from_records

_MARK = r"""(?i)<(\w+)\s[^<>]{{0,200}}?class ?= ?["'](?:[\w -]{{0,80}} )?(?:{})(?: [\w -]*)?["'][^<>]{{0,200}}>"""
_PAPER = re.compile(_MARK.format("DocPublicationName"))
_BODY = re.compile(_MARK.format("DocText|docOcurrContainer"))
_TITLE = re.compile(_MARK.format("titreArticleVisu"))
_AFTER_BODY = re.compile(r"(?i)</section>|<aside|<footer|</article>|<b><i>(?:©|&copy;)|Numéro de document")
_DATE = re.compile(r"\d{1,2}(?:er|\.)? (?:de )?[^\W\d]+\.? (?:de )?\d{4}|[^\W\d]+\.? \d{1,2}, \d{4}|\d{4}-\d\d-\d\d")


def read_europresse(text: str) -> Table | None:
    starts = [found.start() for found in _PAPER.finditer(text)] if "DocPublicationName" in text else []
    articles = (text[start:end] for start, end in zip(starts, [*starts[1:], None], strict=False))
    return from_records("Europresse", map(_article, articles)) if starts else None


def _article(html: str) -> dict[str, str]:
    """In the older layout nothing marks the body, which follows the title."""
    date = _DATE.search(_marked(html, "DocHeader"))
    body = _BODY.search(html)
    title = _TITLE.search(html)
    start = body.end() if body else html.find(f"</{title[1]}>", title.end()) if title else -1
    return {
        "newspaper": re.split(r", (?:no|n°|vol)\b", _marked(html, "DocPublicationName"))[0],
        "date": date[0] if date else "",
        "title": _marked(html, "titreArticleVisu"),
        "author": _marked(html, "docAuthors"),
        "text": page_text(_AFTER_BODY.split(html[start:], maxsplit=1)[0]) if start >= 0 else "",
    }


def _marked(html: str, name: str) -> str:
    """The text of all the elements of this class."""
    elements = re.finditer(_MARK.format(name) + r"(.{0,5000}?)</\1>", html, re.DOTALL)
    return " ".join(page_text(" ".join(element[2] for element in elements)).split())
