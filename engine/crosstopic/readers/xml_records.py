"""XML exports: the ACL Anthology, arXiv and other feeds, PubMed, EndNote, Ovid, and plain lists of records."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from crosstopic.errors import InputError
from crosstopic.readers import grid, names
from crosstopic.readers.table import Table, from_records, one_document

# format: the record's tag, and the paths of each column, best first
_LAYOUTS = {
    "PubMed XML": (
        ("PubmedArticle", "PubmedBookArticle"),
        {
            "abstract": ".//Abstract/AbstractText", "title": ".//ArticleTitle .//BookTitle", "year": ".//PubDate/*",
            "journal": ".//Journal/Title", "keywords": ".//Keyword",
            "doi": "PubmedData/ArticleIdList/ArticleId[@IdType='doi'] .//ELocationID[@EIdType='doi']",
        },
    ),
    "Atom": (
        ("entry",),
        {
            "abstract": "summary content", "title": "title", "year": "published updated", "doi": "doi",
            "authors": "author/name", "link": "id",
        },
    ),
    "EndNote XML": (
        ("record",),
        {
            "abstract": "abstract", "title": "titles/title", "year": "dates/year", "keywords": "keywords/keyword",
            "journal": "periodical/full-title titles/secondary-title", "doi": "electronic-resource-num",
        },
    ),
}  # fmt: skip
_BLOCKS = {"p", "title", "sec", "div", "br", "par", "item", "list-item", "T", "D", "last", "head"}
_BLOCKS |= {"l", "lb", "ab", "sp", "u", "seg", "opener", "closer", "salute", "signed", "dateline", "cell", "stage"}
_PARAGRAPHS = {"p", "para", "paragraph", "s", "sentence", "u", "l", "li", "h1", "h2", "h3", "h4", "h5", "h6"}
_SECTIONS = {"section", "sec", "div", "chapter", "ul", "ol", "list"}
_BLOCKS |= _PARAGRAPHS
_FACTIVA = {
    "newspaper": "sourceName", "date": "publicationDate", "title": "headline", "author": "byline",
    "section": "sectionName",
}  # fmt: skip
_NOT_THE_AUTHORS = {"speaker", "fw", "del", "note", "figDesc"}


def parse_xml(text: str | bytes) -> Element:
    """The tree, with namespaces dropped. The parser fetches nothing, and files that define entities are refused."""
    if "<!ENTITY" in (text if isinstance(text, str) else text.replace(b"\0", b"").decode("latin-1")):
        raise InputError("Its XML defines entities, which can expand without bound. Export it in another format.")
    try:
        root = ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        raise InputError(f"Its XML is broken or cut short at line {error.position[0]:,}. Export it again.") from error
    except (LookupError, ValueError) as error:  # how the parser refuses the encoding that the file declares
        raise InputError("Its XML names an unknown encoding. Export it again.") from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def read_xml(text: str) -> Table:
    """The records of a known export, else the elements that repeat, else the whole file as one document."""
    root = parse_xml(text)
    if root.tag == "collection" and root.find("volume") is not None:
        return from_records("ACL Anthology", _anthology(root), export=True)
    if root.find(".//record/F") is not None:
        return from_records("Ovid XML", map(_ovid, root.iter("record")), export=True)
    if root.tag in ("TEI", "TEI.2") and root.find("text") is not None:
        return one_document("TEI", (fields := _tei(root)).pop("text"), fields)
    if articles := root.findall(".//*[accessionNo][sourceName]"):
        return from_records("Factiva XML", map(_factiva, articles))
    if root.tag == "teiCorpus":
        return from_records("TEI", map(_tei, root.iter("TEI")))
    if root.tag == "Workbook":
        return grid.from_rows("Spreadsheet", [_cells(row) for row in root.iter("Row")])
    for format, (tags, paths) in _LAYOUTS.items():
        found = [element for element in root.iter() if element.tag in tags]
        if found and (root.tag in ("feed", "PubmedArticleSet") or found[0].find("titles") is not None):
            return from_records(format, (_by_paths(element, paths) for element in found), export=True)
    if records := _repeated(root):
        return from_records("XML", map(_by_tags, records))
    return one_document("XML", _text(root))


def _anthology(root: Element) -> Iterator[dict[str, str]]:
    paths = {"abstract": "abstract", "title": "title", "doi": "doi", "authors": "author"}
    for volume in root.iter("volume"):
        shared = _by_paths(volume, {"year": "meta/year", "booktitle": "meta/booktitle"})
        shared["venue"] = volume.findtext("meta/venue", "").upper()
        for paper in volume.iter("paper"):
            yield _by_paths(paper, paths) | shared


def _factiva(article: Element) -> dict[str, str]:
    body = [part for part in article if part.tag in ("leadParagraph", "tailParagraphs")]
    return _by_paths(article, _FACTIVA) | {"text": _paragraphs(body)}


def _paragraphs(elements: list[Element]) -> str:
    parts = (part for element in elements for part in (element if _has_parts(element) else [element]))
    return "\n\n".join(filter(None, map(_text, parts)))


def _tei(edition: Element) -> dict[str, str]:
    """The body alone, without what an editor or printer added. The header gives the title and date."""
    record = _by_paths(edition, {"title": "teiHeader//titleStmt/title", "author": "teiHeader//titleStmt/author"})
    places = ("correspAction", "creation", "settingDesc", "sourceDesc")
    dates = (date for place in places for date in edition.iterfind(f"teiHeader//{place}//date"))
    record["date"] = next((date.get("when") or _text(date) for date in dates), "")
    bodies = edition.findall("text//body") or edition.findall("text")
    for added in [element for body in bodies for element in body.iter() if element.tag in _NOT_THE_AUTHORS]:
        added.text, added[:] = None, []
    return record | {
        "text": "\n\n".join(_text(part) for body in bodies for part in (body if _has_parts(body) else [body]))
    }


def _has_parts(element: Element) -> bool:
    return not "".join(filter(None, [element.text, *(child.tail for child in element)])).strip()


def _ovid(record: Element) -> dict[str, str]:
    return {field.get("L") or field.get("C", ""): _text(field) for field in record.iter("F")}


def _cells(row: Element) -> list[str]:
    """A row of Excel's 2003 XML, which leaves out empty cells and numbers the next."""
    cells: list[str] = []
    for cell in row.iter("Cell"):
        index = next((value for name, value in cell.items() if re.fullmatch(r"\d{1,3}", value) and "Index" in name), 0)
        cells += [""] * (int(index) - 1 - len(cells)) + [_text(cell)]
    return cells


def _by_paths(element: Element, paths: dict[str, str]) -> dict[str, str]:
    record = {}
    for column, choices in paths.items():
        found = next(filter(None, map(element.findall, choices.split())), [])
        record[column] = ("; " if column in ("authors", "keywords") else " ").join(map(_text, found))
    return record


def _repeated(root: Element) -> list[Element]:
    """The shallowest run of like elements that each hold a text field, or of any with fields right under the root."""
    level = [root]
    for depth in range(5):
        level = [child for element in level for child in element]
        for tag, _ in Counter(element.tag for element in level).most_common(3):
            run = [element for element in level if element.tag == tag]
            roles = {names.role(name) for element in run[:20] for name in _by_tags(element)}
            alone = len(run) == len(level)
            if (roles & {"abstract", "text"} and len(run) > 1) or (depth == 0 and alone and len(run) > 1):
                return run
        if root.tag == "article":
            break
    return []


def _by_tags(element: Element) -> dict[str, str]:
    """A record's attributes and fields. A field that repeats is joined, and all its paragraphs are its text."""
    record = {name.rpartition("}")[2]: value for name, value in element.items()}
    if not _has_parts(element):
        return record | {"text": _text(element)}
    tags = Counter(child.tag for child in element)
    is_body = {child: _is_body(child, tags[child.tag]) for child in element}
    rest = [child for child in element if not is_body[child]]
    fields = defaultdict(list)
    for child in rest:
        if names.role(child.tag) or not len(child) or not _has_parts(child):
            fields[child.tag].append(_text(child))
    own = set(fields)
    for inner in (inner for child in element for inner in child.iter() if inner is not child):
        is_field = names.role(inner.tag) and inner.tag not in own | _PARAGRAPHS
        if is_field and (inner.tag not in fields or names.role(inner.tag) == "text"):
            fields[inner.tag].append(_text(inner))
    if body := _paragraphs([child for child in element if is_body[child]]):
        fields["text"] = [*(fields["text"] if "text" in own else []), body]
    marks = {tag: "\n\n" if _is_running(tag, texts) else "; " for tag, texts in fields.items()}
    joined = {tag: marks[tag].join(texts) for tag, texts in fields.items()}
    return joined | record | ({"text": joined["text"]} if "text" in joined else {})


def _is_running(tag: str, texts: list[str]) -> bool:
    return names.role(tag) in ("text", "abstract") or max(map(len, texts)) > 60


def _is_body(child: Element, alike: int) -> bool:
    """A paragraph, or a section of them. Other elements that repeat may be the records themselves."""
    if child.tag in _PARAGRAPHS:
        return True
    is_section = child.tag in _SECTIONS or (alike == 1 and any(inner.tag in _PARAGRAPHS for inner in child))
    return is_section and not names.role(child.tag) and any(inner.tag in _PARAGRAPHS for inner in child.iter())


def _text(element: Element) -> str:
    return " ".join("".join(_pieces(element)).split())


def _pieces(element: Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        gap = " " if child.tag in _BLOCKS and child.get("break") != "no" else "$" if child.tag == "tex-math" else ""
        yield from (gap, *_pieces(child), gap, child.tail or "")
