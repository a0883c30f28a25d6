"""What databases and people call the columns that matter. Within a role, earlier names are better."""

import re
from functools import lru_cache

_NAMES = {
    "abstract": """abstract, abstract note, abstracts, abstract text, paper abstract, article abstract, ab, n2,
        original abstract, zusammenfassung, kurzfassung, résumé, resumen, resumo, аннотация, 摘要, 抄録""",
    "text": """text, full text, body, content, contents, document, article text, body text, speech, transcript, message,
        review, comment, response, answer, tweet, post, paragraph, summary, description, texts, texte, texto, inhalt,
        текст, 文本, 内容, 本文""",
    "title": """title, article title, document title, paper title, item title, primary title, ti, t1, headline,
        title primary, display name, titel, titre, título, titulo, 标题, 题名""",
    "year": """year, publication year, pub year, year of publication, published year, py, yr, jahr, année, año, ano, 年,
        publication date, date of publication, date published, published, pub date, cover date, issued, date, datum,
        pub time""",
    "doi": "doi, di, do, digital object identifier, item doi",
    "keywords": "author keywords, keywords, keyword, key words, de, kw, keyword heading, manual tags, index keywords",
    "corpus": """corpus, venue, conference, group, collection, newspaper, outlet, party, speaker party, president,
        speaker, category, subreddit, newsgroup, label, class, korpus""",
    "journal": """source title, journal, publication title, journal title, journal name, journal book, booktitle,
        container title, source title anthology title, primary location source display name, host venue display name,
        periodical full, secondary title, pubtitle, publication, so, jn, jf, source""",
    "citation": """authors, authors primary, author, author s, author names, author full names, au, issn, issns, isbn,
        volume, issue, vl, pmid, pubmed id, pages, publisher, cited by, times cited, cited by count, document type,
        pt""",
    "id": "id, doc id, document id",
}


@lru_cache(maxsize=10_000)
def key(name: str) -> str:
    """One spelling for Source title, SOURCE_TITLE and sourceTitle."""
    return re.sub(r"[\W_]+", "", name.casefold()) or name


_ROLES = {key(name): (role, rank) for role, names in _NAMES.items() for rank, name in enumerate(names.split(","))}


def role(name: str) -> str | None:
    """What a column of this name holds, if the name tells."""
    return _entry(name)[0]


def with_role(names: list[str], wanted: str) -> list[str]:
    """The names that have this role, best first."""
    return sorted((name for name in names if role(name) == wanted), key=lambda name: _entry(name)[1])


def _entry(name: str) -> tuple[str | None, int]:
    """The role and its rank. CNKI gives two names at once, as in Summary-摘要."""
    if len(name) >= 60:
        return None, 0
    both = None if name.isascii() else re.fullmatch(r"([A-Za-z]+)-([\u4e00-\u9fff]+)", name.strip())
    spellings = [both[2], both[1]] if both else [name]
    return next((_ROLES[key(one)] for one in spellings if key(one) in _ROLES), (None, 0))
