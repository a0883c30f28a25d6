"""Small synthetic files in every format, for the tests of reading."""

import csv
import io
import zipfile

import openpyxl

from crosstopic.readers import ReadOptions, Source, read_sources

HEADER = ["venue", "year", "title", "abstract"]
ROWS = [
    ["North", "2019", "Tides", "Müller measured the tides, the winds and the café’s floods; all rose."],
    ["North", "2020", "Bees, again", 'A "naïve" bee finds flowers by scent | colour, even in the São Paulo rain.'],
    ["South", "2021", "Bridges", "Old bridges sway in storms, and engineers damp the élan of their decks."],
    ["South", "2022", "Bread", "Sourdough rises slowly when the kitchen is cold, as every baker knows."],
]
TEXTS = [row[3] for row in ROWS]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def load(files, **options):
    """The Collection of {name: text or bytes}."""
    sources = [Source(name, data.encode() if isinstance(data, str) else data) for name, data in files.items()]
    return read_sources(sources, ReadOptions(**options))


def texts(data, name="file.csv", **options):
    return load({name: data}, **options).documents["text"].tolist()


def corpora(files, **options):
    return load(files, **options).documents["corpus"].tolist()


def delimited(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def workbook(**sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


def word(body):
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    document = f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>'
    return zipped({"[Content_Types].xml": "<Types/>", "word/document.xml": document})


def pdf(*lines, encrypted=False):
    """These lines, of which "\\f" starts a new page. Without any it is a grey box, as a scan is."""
    pages = [page.strip("\n").split("\n") for page in "\n".join(lines).split("\f")]
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{' '.join(f'{5 + 2 * n} 0 R' for n in range(len(pages)))}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        f"<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>",
    ]
    for page in pages:
        drawing = "".join(f"({line}) Tj T* " for line in page)
        content = f"BT /F1 12 Tf 14 TL 50 700 Td {drawing}ET" if lines else "0.5 g 50 50 500 700 re f"
        fonts = "/Resources<</Font<</F1 3 0 R>>>>"
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {len(objects) + 2} 0 R{fonts}>>")
        objects.append(f"<</Length {len(content)}>>\nstream\n{content}\nendstream")
    text, places = "%PDF-1.4\n", []
    for number, body in enumerate(objects, 1):
        places.append(f"{len(text):010} 00000 n \n")
        text += f"{number} 0 obj\n{body}\nendobj\n"
    trailer = f"/Size {len(objects) + 1}/Root 1 0 R" + "/Encrypt 4 0 R/ID[<00><00>]" * encrypted
    index = f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n{''.join(places)}"
    return f"{text}{index}trailer\n<<{trailer}>>\nstartxref\n{len(text)}\n%%EOF\n".encode()


def _each(template, start="", end=""):
    """An export of ROWS. In the template, $a and $b are the abstract's two halves."""
    records = []
    for number, (venue, year, title, abstract) in enumerate(ROWS, 1):
        first, second = " ".join(abstract.split()[:5]), " ".join(abstract.split()[5:])
        fields = {"$n": str(number), "$v": venue, "$y": year, "$t": title, "$a": first, "$b": second}
        record = template.replace("$d", "10.1234/x$n")
        for mark, value in fields.items():
            record = record.replace(mark, value)
        records.append(record)
    return start + "".join(records) + end


EXPORTS = {
    "ris": _each("TY  - JOUR\nTI  - $t\nAB  - $a $b\nPY  - $y\nDO  - $d\nER  - \n\n"),
    "ris with a mark and no last ER": "\ufeff" + _each("TY  - JOUR\nTI  - $t\nPY  - $y\nAB  - $a\n$b\nER  -\n")[:-6],
    "ris from a word processor": _each("TY  - JOUR\nTI  - $t\nPY  – $y\nAB\xa0\xa0-\xa0$a $b\nER  - \n"),
    "ris from ovid": _each(
        "$n. \nTY  - JOUR\nT1  - $t\nY1  - $y//\nY2  - 2024//\nN2  - $a $b\nER  -  \n\n"
        "Link to the Ovid Full Text or citation: https://example.org/$n\n\n"
    ),
    "ris from cochrane": _each(
        "Record #$n of 4\nProvider: Synthetic\n\nTY  -  JOUR\nTI  -  $t\nPY  -  $y\nAB  -  $a $b\nER  -  \n"
    ),
    "pubmed": _each(
        "PMID- $n\nOWN - NLM\nDP  - $y Mar\nTI  - $t\nLID - $d [doi]\nAB  - $a \n      $b\nFAU - Roe, A\n\n"
    ),
    "eric": _each("OWN - ERIC\nTI  - $t\nDP  - $y\nAB  - $a $b\n\n"),
    "web of science": _each(
        "PT J\nAU Roe, A\n   Doe, B\nTI $t\nAB $a\n   $b\nPY $y\nDI $d\nER\n\n", "FN Web of Science\nVR 1.0\n", "EF"
    ),
    "ovid tagged": _each("<$n. >\nVN  - Ovid Technologies\nDB  - Embase\nTI  - $t\nAB  - $a \n$b\nYR  - $y\n\n"),
    "ovid text": _each(
        "<$n>\nAccession Number\n  $n\nTitle\n  $t\nAbstract\n  $a\n  $b\nYear of Publication\n  $y\n\n",
        "Database: Embase\n\n",
    ),
    "embase text": _each(
        "RECORD $n\nTITLE\n  $t\nPUBLICATION YEAR\n  $y\nABSTRACT\n  $a $b\nDOI\n  $d\n\n",
        "SEARCH QUERY\n-----\ntides\n\n",
    ),
    "embase columns": '"SEARCH QUERY","tides:ti"\n------\n\n'
    + delimited(
        [["Title", "Author Names", "Source", "Publication Year", "Abstract", "Original Abstract"]]
        + [[title, "Roe A.", f"J {year}", year, abstract, ""] for _, year, title, abstract in ROWS]
    ),
    "embase rows": delimited(
        row
        for _, year, title, abstract in ROWS
        for row in (
            ["TITLE", title],
            ["AUTHOR NAMES", "Roe A.", "Doe B."],
            ["PUBLICATION YEAR", year],
            ["ABSTRACT", abstract],
            [],
        )
    ),
    "dimensions": '"About the data: Exported on a day. Criteria: tides, bees."\n'
    + delimited(
        [["Rank", "Publication ID", "DOI", "Title", "Abstract", "Source title/Anthology title", "PubYear"]]
        + [["1", "pub.1", "", title, abstract, venue, year] for venue, year, title, abstract in ROWS]
    ),
    "refworks": _each("RT Journal Article\nT1 $t\nYR $y\nAB $a $b\n\n"),
    "endnote": _each("%0 Journal Article\n%T $t\n%D $y\n%X $a $b\n%R $d\n\n"),
    "cochrane": _each("Record #$n of 4\nID: CN-$n\nTI: $t\nYR: $y\nAB: $a $b\n\n"),
    "proquest": _each(
        "_" * 60 + "\n\n$t\n\nAbstract: $a $b\n\nTitle: $t\n\nPublication year: $y\n\nProQuest document ID: $n\n\n"
    ),
    "bibtex": _each(
        "@Article{same key,\n  Title = {{$t}},\n  year = $y,\n  Abstract = {$a\n    $b},\n}\n\n", "% Encoding: UTF-8\n"
    ),
    "arxiv": _each(
        "<entry><title>$t</title><published>$y-08-25T17:53:17Z</published><summary> $a\n$b\n</summary></entry>",
        '<feed xmlns="http://www.w3.org/2005/Atom"><title>Query</title>',
        "</feed>",
    ),
    "acl anthology": _each(
        "<volume><meta><year>$y</year><venue>$v</venue></meta><frontmatter/>"
        "<paper><title><fixed-case>$t</fixed-case></title><abstract>$a <i>$b</i></abstract></paper></volume>",
        "<?xml version='1.0' encoding='UTF-8'?>\n<collection id='x'>",
        "</collection>",
    ),
    "pubmed xml": _each(
        "<PubmedArticle><MedlineCitation><Article><Journal><JournalIssue><PubDate><Year>$y</Year></PubDate>"
        "</JournalIssue></Journal><ArticleTitle>$t</ArticleTitle><Abstract><AbstractText Label='AIM'>$a</AbstractText>"
        "<AbstractText>$b</AbstractText></Abstract></Article></MedlineCitation></PubmedArticle>",
        '<!DOCTYPE PubmedArticleSet SYSTEM "pubmed.dtd"><PubmedArticleSet>',
        "</PubmedArticleSet>",
    ),
    "endnote xml": _each(
        "<record><titles><title><style>$t</style></title></titles><dates><year>$y</year></dates>"
        "<abstract><style>$a $b</style></abstract></record>",
        "<xml><records>",
        "</records></xml>",
    ),
    "ovid xml": _each(
        "<record><F L='Title'><D>$t</D></F><F L='Year of Publication'><D>$y</D></F>"
        "<F L='Abstract'><D>$a $b</D></F></record>",
        "<ovidresults><records>",
        "</records></ovidresults>",
    ),
    "other xml": _each("<rec year='$y'><info><title>$t</title><ab>$a $b</ab></info></rec>", "<records>", "</records>"),
}
