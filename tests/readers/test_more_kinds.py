"""Mail, chats, books, metadata and the guard for unknown kinds. Every file here is synthetic."""

import io
import json
import random
from contextlib import suppress
from email.message import EmailMessage
from unittest import mock
from xml.sax.saxutils import escape

import openpyxl
import pytest
from hypothesis import given, settings, strategies as st

import crosstopic as ct
from crosstopic.data.dates import read_dates
from crosstopic.readers import formats
from crosstopic.readers.frames import reading_warnings
from crosstopic.readers.pdf import _GAP
from crosstopic.subjects.corpora.tables import cautions, language_summary
from crosstopic_app.cli import main
from files import corpora, delimited, load, pdf, texts, word, zipped

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=25)
WORDS = ["harbour", "tide", "ferry", "pêcheur", "море", "salary", "of", "the", "and", "near", "quota", "größe"]
SENTENCE = st.lists(st.sampled_from(WORDS), min_size=4, max_size=12).map(lambda words: " ".join(words) + ".")
ROWS = st.lists(
    st.tuples(st.sampled_from(["North", "South"]), st.dates().map(lambda day: day.replace(2020)), SENTENCE, SENTENCE),
    min_size=2,
    max_size=4,
)
# The opening, each record, and the end of a file: its group g, its day d, and its paragraphs a and b.
KINDS = {
    "factiva.xml": (
        "<PPSResponse><set>",
        "<ppsarticle><article><accessionNo>X</accessionNo><headline><paragraph>News</paragraph></headline>"
        "<leadParagraph>{a}</leadParagraph><publicationDate><date>{d}</date></publicationDate><sourceName>{g}"
        "</sourceName><tailParagraphs><paragraph>{b}</paragraph></tailParagraphs></article></ppsarticle>",
        "</set></PPSResponse>",
    ),
    "europresse.html": (
        "<html><body>",
        '<article><span class="DocPublicationName">{g}, no. 7</span><span class="DocHeader">Mer, lundi {d:%d %B %Y}, '
        'p. 2</span><p class="titreArticleVisu">News</p><section><div class="DocText"><p>{a}</p><p>{b}</p></div>'
        "</section><footer>© {g}</footer></article>",
        "</body></html>",
    ),
    "nexis.txt": (
        "",
        "   1 of 9 DOCUMENTS\n\n   {g}\n\n   {d:%d %B %Y} lundi\n\nNews\n\nRUBRIQUE: MER\n\nLONGUEUR: 9 mots\n\n"
        "{a}\n\n{b}\n\nURL: example.org\n\nSUJET: MER (91%)\n\nDATE-CHARGEMENT: 1 mai 2021\n\n",
        "",
    ),
    "android.txt": ("", "{d}, 18:10 - {g}: {a}\n{b}\n{d}, 18:11 - {g}: <Media omitted>\n{d}, 18:12 - {g} left\n", ""),
    "iphone.txt": ("", "[{d}, 6:10:05\u202fPM] {g}: {a}\n{b}\n\u200e[{d}, 6:11:00] {g}: \u200eBild fehlt\n", ""),
    "iramuteq.txt": ("\n", "**** *party_{g} *date_{d}\n-*first\n{a}\n{b}\n\n", ""),
    "paragraphs.xml": ("<all>", '<one party="{g}" date="{d}"><p>{a}</p><div><p>{b}</p></div></one>', "</all>"),
    "fields.xml": ("<all>", "<one><party>{g}</party><date>{d}</date><text>{a}</text><text>{b}</text></one>", "</all>"),
    "nested.jsonl": ("", '{{"date": "{d}", "party": "{g}", "content": {{"text": "{a} {b}"}}}}\n', ""),
    "deep.jsonl": ("", '{{"date": "{d}", "party": "{g}", "a": {{"b": {{"text": "{a} {b}"}}}}}}\n', ""),
}


def written(name, rows):
    start, record, end = KINDS[name]
    return start + "".join(record.format(g=g, d=d, a=a, b=b) for g, d, a, b in rows) + end


def prose(seed, words=30):
    return " ".join(random.Random(seed).choices(WORDS, k=words)) + "."


def mail(text, day="Tue, 3 Mar 2020 23:30:00 -0800 (PST)", **how):
    message = EmailMessage()
    message["From"], message["Date"], message["Subject"] = "a@example.org", day, "Marée"
    message.set_content(text, **how)
    return message


def book(**changes):
    package = (
        '<package><metadata><title>Tides</title></metadata><manifest><item id="a" href="a.xhtml"/><item id="n" '
        'href="n.xhtml" properties="nav"/><item id="b" href="b%20c.xhtml"/></manifest><spine><itemref idref="n"/>'
        '<itemref idref="b"/><itemref idref="a"/></spine></package>'
    )
    files = {"META-INF/container.xml": '<c><rootfile full-path="o/p.opf"/></c>', "o/p.opf": package}
    files |= {
        "o/a.xhtml": "<p>Ebb</p>",
        "o/b c.xhtml": "<style>p{}</style><p>Flood</p>",
        "o/n.xhtml": "<p>Contents</p>",
    }
    return zipped({name: data for name, data in (files | changes).items() if data})


@pytest.mark.parametrize("name", KINDS)
@SEEDED
@given(ROWS)
def test_each_record_keeps_its_body_day_and_group(name, rows):
    collection = load({name: written(name, rows)})
    documents = collection.documents
    assert [text.split() for text in documents["text"]] == [f"{a} {b}".split() for *_, a, b in rows]
    assert documents["corpus"].tolist() == [row[0] for row in rows]
    assert read_dates(documents["date"]).days.tolist() == [row[1] for row in rows]
    assert not reading_warnings(collection)


@pytest.mark.parametrize("name", [*KINDS, "a.mbox", "a.rtf"])
@SEEDED
@given(ROWS, st.integers(0, 2000), st.integers(0, 40), st.binary(max_size=4))
def test_damage_is_never_a_fault_of_ours_and_no_record_vanishes(name, rows, place, lost, added):
    others = {
        "a.mbox": b"From a Tue Mar 3 09:00:00 2020\n" + bytes(mail("Tides")),
        "a.rtf": rb"{\rtf1\ansi caf\'e9\par}",
    }
    data = others.get(name) or written(name, rows).encode()
    data = data[: place % len(data)] + added + data[place % len(data) + lost :]
    with mock.patch.object(formats, "explain", pytest.fail), suppress(ct.CrosstopicError):
        collection = load({name: data})
        assert len(collection.documents) + collection.skipped["record"].count() == collection.sources["records"].sum()


@SEEDED
@given(st.lists(SENTENCE, min_size=1, max_size=3), st.sampled_from(["base64", "quoted-printable", "8bit"]))
def test_mail_keeps_what_each_sender_wrote(said, transfer):
    rest = "\n\nOn 2 March, b@example.org wrote:\n> Earlier words\n\n-- \nThe harbour office\n"
    messages = [mail(text + rest, cte=transfer) for text in said]
    messages[0].add_attachment("Attached words", filename="a.txt")
    data = b"".join(b"From a@example.org Tue Mar  3 09:00:00 2020\n" + bytes(one) + b"\n" for one in messages)
    documents = load({"list": data.replace(b"\n", b"\r\n")}).documents
    assert documents[["text", "title", "year"]].to_numpy().tolist() == [[text, "Marée", 2020] for text in said]


def test_a_message_is_read_in_its_own_encoding_and_a_letter_is_no_message():
    assert texts(bytes(mail("<p>море</p><blockquote>Old</blockquote>", subtype="html", charset="koi8-r")), "a.eml") == [
        "море"
    ]
    letter = "From: The harbour\nDate: Monday\n\nThe ferry is late."
    assert texts(letter, "a.txt") == [letter]


def test_books_and_word_processors_give_their_prose_alone():
    assert texts(book(), "a.epub") == ["Flood\n\nEbb"]
    content = (
        "<d><styles>serif</styles><body><h>Ebb</h><p>and<s/>flood<annotation><p>No</p></annotation>.</p></body></d>"
    )
    odt = zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content})
    assert texts(odt, "a.odt") == ["Ebb\n\nand flood."]
    assert texts(rb"{\rtf1\ansi\ansicpg1251{\fonttbl{\f0 Serif;}}\'ec\'ee\'f0\'e5\par}", "a.doc") == ["море"]
    mark = "*** {} OF THE PROJECT GUTENBERG EBOOK 1 ***"
    framed = f"Title: Tides\n{mark.format('START')}\nEbb.\n{mark.format('END')}\nLicence"
    assert texts(framed, "a.txt") == ["Ebb."]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"o/a.xhtml": ""}, "is missing"),
        ({"META-INF/encryption.xml": '<e><CipherReference URI="o/a.xhtml"/></e>'}, "encrypted"),
    ],
)
def test_a_bad_book_is_named_and_costs_no_other_file(changes, message):
    assert message in load({"a.epub": book(**changes), "b.txt": "Tides"}).skipped["reason"].item()


def test_the_parts_of_a_saved_page_are_listed_and_not_read():
    files = {
        "a.html": "<p>Tides</p>",
        "a_files/frame.html": "<p>Buy</p>",
        "b.css": "p { margin: 0 }",
        "my_files/c.txt": "Ebb",
    }
    collection = load({"all.zip": zipped(files)})
    assert collection.documents["text"].tolist() == ["Tides", "Ebb"]
    assert collection.skipped["source"].tolist() == ["all.zip/a_files", "all.zip/b.css"]


@pytest.mark.parametrize(
    "turn",
    ["0:0:{n}.0 --> 0:0:9.520\n{who}\n{said}", "{who}   0:0{n}\n{said}", "[{who}] 10:00:0{n}\n{said}", "{who}: {said}"],
)
def test_meetings_lose_their_speakers(turn):
    said = [prose(n, 8) for n in range(4)]
    turns = [
        turn.format(n=n, who=["Host, The", "Guest One (she/her)"][n % 2], said=text) for n, text in enumerate(said)
    ]
    data = word("".join(f"<w:p><w:t>{escape(line)}</w:t></w:p>" for one in turns for line in one.split("\n")))
    assert texts(data, "a.docx")[0].split() == " ".join(said).split()


def test_garbled_pdfs_and_pages_are_left_out():
    sound = ["The ferry to the northern islands was late", "because the harbour had silted over the winter"] * 2
    shifted = ["".join(chr(ord(c) - 29) if c.islower() else c for c in line[4:]) for line in sound]
    collection = load({"a.pdf": pdf(*shifted), "b.pdf": pdf(*sound, "\f", *shifted)})
    assert collection.documents["text"].item().split() == " ".join(sound).split()
    assert "OCR" in collection.skipped["reason"].item()
    assert "from page 2 on" in reading_warnings(collection)[0]
    assert _GAP.sub("", "学 校 的 老\n师 and 한국 어") == "学校的老师 and 한국 어"


def test_metadata_is_joined_by_file_name_or_id():
    files = {f"t/{n}.txt": prose(n) for n in range(3)}
    listing = delimited(
        [
            ["file", "party", "year"],
            ["2.txt", "B", 2002],
            ["0.txt", "A", 2000],
            ["1.txt", "A", 2001],
            ["9.txt", "B", 2009],
        ]
    )
    collection = load(files | {"t/list.csv": listing})
    assert collection.documents[["corpus", "year"]].to_numpy().tolist() == [["A", 2000], ["A", 2001], ["B", 2002]]
    assert "1 of its rows match no text, such as '9.txt'" in collection.notes[0]
    speeches = "".join(f"sitting.u{n}\t{prose(n) if n else 'Order'}\n" for n in range(4))
    meta = "ID\tTitle\tBody\tSpeaker_party\n" + "".join(
        f"sitting.u{n}\tSitting\tLower house\t{'AB'[n // 2]}\n" for n in (3, 2, 1, 0)
    )
    assert corpora({"s.txt": speeches, "s-meta.tsv": meta}) == ["A", "A", "B", "B"]
    wave = delimited([["id", "text"], [1, prose(1)], [2, prose(2)]])
    assert corpora({"a.csv": wave, "b.csv": wave}) == ["a", "a", "b", "b"]


SURVEY = delimited(
    [
        ["Respondent ID", "Collector ID", "Start Date", "IP Address", "Your site?", "What is good?", "What is bad?"],
        ["", "", "", "", "Response", "Open-Ended Response", "Open-Ended Response"],
        *[[n, 7 + n % 3, "03/13/2023 09:10:00 AM", "", "AB"[n % 2], prose(n), prose(n + 9, 20)] for n in range(4)],
    ]
)


def test_a_survey_keeps_its_groups_and_offers_its_other_questions():
    one = load({"a.csv": "Our survey\n" + SURVEY})
    assert one.documents[["corpus", "year"]].to_numpy().tolist() == [["A", 2023], ["B", 2023]] * 2
    assert "'What is bad?' is not counted" in one.notes[0]
    questions = ["What is good?", "What is bad?"]
    both = load({"a.csv": SURVEY}, text_columns=questions).documents
    assert both["text"].tolist() == [*map(prose, range(4)), *(prose(n + 9, 20) for n in range(4))]
    assert both["corpus"].tolist() == ["A", "B"] * 4
    assert corpora({"a.csv": SURVEY}, text_columns=questions, corpus="question") == [
        q for q in questions for _ in range(4)
    ]
    with pytest.raises(ct.CrosstopicError, match="No file has a column 'Why'"):
        load({"a.csv": SURVEY}, text_columns=["Why"])


def test_previews_and_hidden_sheets_are_listed():
    workbook, data = openpyxl.Workbook(), io.BytesIO()
    for row in [["ResponseId", "Status", "text"], ["R_1", "Survey Preview", "A trial"], ["R_2", "IP Address", "Tides"]]:
        workbook.active.append(row)
    workbook.create_sheet("Old").sheet_state = "hidden"
    workbook.save(data)
    collection = load({"a.xlsx": data.getvalue()})
    assert collection.documents["text"].tolist() == ["Tides"]
    assert collection.skipped["source"].tolist() == ["a.xlsx", "a.xlsx/Old"]


def test_orange_and_embase_keep_their_groups():
    rows = "".join(f"{'xy'[n % 2]}\t{'AB'[n // 2]}\t{prose(n)}\n" for n in range(4))
    assert corpora({"a.tab": "Category\tAuthor\tContent\nd\td\tstring\n\tclass\tmeta\n" + rows}) == ["A", "A", "B", "B"]
    source = "{} (Print) (2014) 1:2 (10-20). Date of Publication: 1 Mar 2014"
    rows = [[f"Study {n}", "", source.format("AB"[n % 2]), prose(n)] for n in range(10)]
    documents = load({"a.csv": delimited([["Title", "Author Names", "Source", "Abstract"], *rows])}).documents
    assert (set(documents["corpus"]), set(documents["year"])) == ({"A (Print)", "B (Print)"}, {2014})


UNKNOWN = {
    "a.xml": "<all>" + "".join(f"<r><text>Brief {n}</text><x><y>{prose(n)}</y></x></r>" for n in range(12)) + "</all>",
    "a.json": json.dumps([{"text": f"Brief {n}", "parts": [{"said": prose(n)}]} for n in range(12)]),
    "a.csv": delimited([["text", "story"], *[[f"Brief {n}", prose(n)] for n in range(12)]]),
    "fields.txt": "".join(f"Headline: Brief {n}\nDate: 2020-03-01\n{prose(n)}\n\n" for n in range(12)),
    "diary.txt": "".join(f"{n + 1} March 2020\n{prose(n)}\n\n" for n in range(12)),
    "rules.txt": "".join(f"{prose(n)}\n==========\n" for n in range(12)),
    "a.html": "<html>" + "".join(f"<article>{prose(n)}</article>" for n in range(12)) + "</html>",
}


@pytest.mark.parametrize("name", UNKNOWN)
def test_the_guard_shows_what_was_left_of_an_unknown_kind(name):
    collection = load({name: UNKNOWN[name]})
    (warning,) = reading_warnings(collection)
    assert (warning.startswith(name), "“" in warning, warning in collection.notes) == (True, True, True)


def test_the_guard_spares_a_novel_a_manual_and_a_page_with_scripts():
    files = {
        "novel.txt": "".join(f"CHAPTER {n}\n\n{prose(n)}\n\n* * *\n\n" for n in range(12)),
        "manual.txt": "".join(f"Part {n}\n==========\n{prose(n)}\n\n" for n in range(12)),
        "page.html": f"<html><script>{prose(1, 900)}</script><p>{prose(2)}</p></html>",
    }
    assert not reading_warnings(load(files))


def test_the_command_expands_a_pattern_and_warns(tmp_path, capsys):
    for name in ("diary.txt", "rules.txt", "a.csv"):
        (tmp_path / name).write_text(UNKNOWN[name], "utf-8")
    assert main(["inspect", str(tmp_path / "*.txt")]) == 0
    report = capsys.readouterr().out
    assert (report.count("It was read as one document"), "a.csv" in report) == (2, False)
    with pytest.raises(ct.CrosstopicError, match="no file or folder that matches"):
        ct.read(tmp_path / "*.pdf")


@pytest.mark.parametrize(
    ("text", "encoding", "added"),
    [("Рыбаки вышли в море рано утром", "utf-8", b"\n\xd0 "), ("The café was naïve.", "cp1252", b"")],
)
def test_a_doubtful_encoding_is_asked_about_with_the_right_reading_among_the_choices(text, encoding, added):
    file = {"a.txt": text.encode(encoding) + added}
    assert f"{encoding} gives “{text}”" in reading_warnings(load(file))[0]
    chosen = load(file, encoding=encoding)
    assert (chosen.documents["text"].item()[: len(text)], reading_warnings(chosen)) == (text, [])


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Tá an t-iascaire agus an bád ar an trá ach ní raibh sé ag an scoil leis na páistí", "Irish"),
        ("மீனவர்கள் இன்று காலை கடலுக்கு சென்று மாலையில் நிறைய மீன்களுடன் திரும்பி வந்தனர்", "an unknown language"),
        ("harbour ferry quota salary pension training tides coastline mackerel", "English"),
    ],
)
def test_a_language_without_a_list_is_not_called_english(text, language):
    counts = ct.prepare(load({"a.txt": text}), min_count=1, min_documents=1)
    assert (language_summary(counts), "agus" in counts.vocabulary) == (language, False)
    assert any("not recognised" in caution for caution in cautions(counts)) == ("unknown" in language)
