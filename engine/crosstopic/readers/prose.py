"""Files that are one document each: Word, HTML, Markdown and plain text."""

import re
from html.parser import HTMLParser

from crosstopic.readers import grid
from crosstopic.readers.archives import opened_office_file
from crosstopic.readers.table import Table, one_document
from crosstopic.readers.xml_records import parse_xml

_FRONT_MATTER = re.compile(r"\A---\n((?:[\w-]+:.*\n|[ -].*\n){1,100}?)---\n")


def read_word(data: bytes) -> Table:
    """The paragraphs of a docx file, those in tables too, without headers, comments and deleted text."""
    with opened_office_file(data) as archive:
        entry = next(entry for entry in archive.infolist() if entry.filename.startswith("word/document"))
        with archive.open(entry) as file:
            xml = file.read(entry.file_size + 1)
    root = parse_xml(xml)
    for copy in list(root.iter("Fallback")):  # text boxes are stored twice
        copy.clear()
    marks = {"p": "\n\n", "br": "\n", "tab": " ", "noBreakHyphen": "-"}
    pieces = (element.text or "" if element.tag == "t" else marks.get(element.tag, "") for element in root.iter())
    return one_document("Word", "".join(pieces).strip())


def read_html(text: str) -> Table:
    """What a reader of the page sees, without menus. A table of abstracts is read as a table: some .xls are that."""
    page = _parsed(text)
    if any(len(roles := grid.roles(row)) > 1 and roles & {"abstract", "text"} for row in page.rows[:5]):
        return grid.from_rows("HTML table", page.rows)
    return one_document("HTML", page.text(), {"title": " ".join(page.title.split())})


def page_text(html: str) -> str:
    """The paragraphs of a page, or of a piece of one."""
    return _parsed(html).text()


def _parsed(html: str) -> "_Page":
    page = _Page()
    end = html.rfind(">") + 1
    page.feed(html[:end] + html[end:].replace("<", "&lt;"))  # tags that never close take the parser quadratic time
    page.close()
    return page


def read_text(text: str, markdown: bool) -> Table:
    """The text as typed. Markdown's front matter becomes columns."""
    if markdown and (front := _FRONT_MATTER.match(text)):
        pairs = re.findall(r"^([\w-]+): *(.*)", front[1], re.MULTILINE)
        return one_document("Markdown", text[front.end() :], {name: value.strip("\"' ") for name, value in pairs})
    return one_document("Markdown" if markdown else "Text", text)


class _Page(HTMLParser):
    """Collects the text, with \\0 between blocks, and the rows of any tables."""

    _UNSEEN = frozenset({"script", "style", "nav", "footer", "noscript", "template", "svg", "title", "select"})
    _INLINE = frozenset(
        {"a", "abbr", "b", "code", "em", "font", "i", "mark", "small", "span", "strong", "sub", "sup", "u"}
    )

    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.rows: list[list[str]] = []
        self.title = ""
        self._hidden: list[str] = []
        self._in_cell = False

    def text(self) -> str:
        paragraphs = (" ".join(part.split()) for part in "".join(self.pieces).split("\0"))
        return "\n\n".join(filter(None, paragraphs))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in self._UNSEEN:
            self._hidden.append(tag)
        if tag == "tr":
            self.rows.append([])
        if tag in ("td", "th") and self.rows:
            self.rows[-1].append("")
            self._in_cell = True
        elif tag not in self._INLINE and self._in_cell and self.rows[-1]:
            self.rows[-1][-1] += " "
        if tag not in self._INLINE:
            self.pieces.append("\0")

    def handle_endtag(self, tag: str) -> None:
        if self._hidden[-1:] == [tag]:
            self._hidden.pop()
        if tag in ("td", "th", "tr", "table"):
            self._in_cell = False
        if tag not in self._INLINE:
            self.pieces.append("\0")

    def handle_data(self, data: str) -> None:
        if self._hidden == ["title"]:
            self.title += data
        elif not self._hidden:
            self.pieces.append(data)
            if self._in_cell and self.rows[-1]:
                self.rows[-1][-1] += data
