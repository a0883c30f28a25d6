"""EPUB books: the chapters in reading order, as one document."""

import posixpath
from urllib.parse import unquote

from crosstopic.errors import InputError
from crosstopic.readers.archives import member_bytes, opened_office_file
from crosstopic.readers.decoding import decode, encoding_of
from crosstopic.readers.prose import page_text
from crosstopic.readers.table import Table, one_document
from crosstopic.readers.xml_records import parse_xml


def read_epub(data: bytes) -> Table:
    with opened_office_file(data) as archive:
        container = parse_xml(member_bytes(archive, "META-INF/container.xml"))
        path = next((root.get("full-path", "") for root in container.iter("rootfile")), "")
        package = parse_xml(member_bytes(archive, path))
        items = {item.get("id"): item for item in package.iter("item")}
        spine = [items[entry.get("idref")] for entry in package.iter("itemref") if entry.get("idref") in items]
        pages = [unquote(item.get("href", "")) for item in spine if "nav" not in item.get("properties", "").split()]
        pages = list(dict.fromkeys(posixpath.normpath(posixpath.join(posixpath.dirname(path), page)) for page in pages))
        if "META-INF/encryption.xml" in archive.namelist():  # which may list only fonts
            locked = parse_xml(member_bytes(archive, "META-INF/encryption.xml")).iter("CipherReference")
            if {unquote(entry.get("URI", "")) for entry in locked} & set(pages):
                raise InputError("The book is encrypted. Use a copy without copy protection.")
        contents = (member_bytes(archive, page) for page in pages)
        chapters = [page_text(decode(content, encoding_of(content).name)) for content in contents]
    tags = {"title": "title", "author": "creator", "date": "date"}
    fields = {column: package.findtext(f"metadata//{tag}", "").strip() for column, tag in tags.items()}
    return one_document("EPUB", "\n\n".join(filter(None, chapters)), fields)
