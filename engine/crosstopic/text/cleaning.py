"""Take out of a text what its author did not say: markup, addresses, section labels and the publisher's notices.

Every repetition in these patterns is bounded or cannot backtrack, so time grows linearly with the text.
"""

import html
import re
import unicodedata
from collections.abc import Iterator, Sequence

import ftfy
import pyarrow as pa
import pyarrow.compute as pc

from crosstopic.readers.tex import tex_letters
from crosstopic.text.notices import COPYRIGHT_CUES, copyright_spans

_TEX_INITIAL = re.compile(r"\$([A-Za-z])\$(?=-)")  # $k$-means
_TEX_BRACES = re.compile(r"\{(\w{1,40})\}")
_INLINE_TAG = re.compile(r"</?(?:sub|sup|inf)>", re.IGNORECASE)  # CO<sub>2</sub> is one word
# "computa- tion" gets its hyphen back, and later merges with "computation". "pre- and post-" stays two words.
_LINE_BREAK = re.compile(r"-(?<=[a-z]-)(?: |\r?\n)(?!(?:and|or|to|vs|versus|und|oder|en|of)\b)(?=[a-z]{2})")
_MOJIBAKE = re.compile("[ÂÃÄÅÎÐÑâ][^\x00-\x7f]|à[¤¥¸¹]|[ã-é][^\x00-\x7f]{2}")
_MOJIBAKE_CUE = re.compile("[Â-é][^\x00-\x7f]")  # far quicker to rule out
# Optional in Arabic and Hebrew, as is the stroke that stretches a word.
_VOWEL_MARKS = re.compile("[\u064b-\u0652\u0670\u0640\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7]")
_PUNCTUATION = {"’": "'", "ʼ": "'", "‐": "-", "\u00ad": "", "\u200b": " ", "\ufeff": ""}

_TAG = (
    r"""</?[A-Za-z][\w:-]{0,40}(?:\s+[\w:-]{1,40}=(?:"[^"<]{0,999}"|'[^'<]{0,999}'|[^\s<>]{1,200})){0,20}\s{0,9}/?>"""
)
_SCRIPT = r"<(script|style|mml:math|tex-math)\b[^<>]{0,200}>.{0,5000}?</\1>|<!--[^<]{0,2000}?-->"
_ADDRESS = r"(?:https?://|ftp://|www\.|doi:\s?10\.|git(?:hub|lab)\.com/)[^\s<>{}\"\u2e80-\uffef]+"
_MAIL = r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,64}\.[\w.-]{1,200}"
# Pandoc's rule tells $x$ from most prices: no space inside either sign, and no digit after the second.
_MATH = re.compile(
    r"\$\$[^$]{1,999}\$\$|\$(?!\s|[\d.,]{1,20}\s[a-z]{2})[^$]{1,300}(?<!\s)\$(?!\d)|\$ ?\\[^$]{1,300}\$"
    r"|\\\(.{1,300}?\\\)|\\\[.{1,999}?\\\]"
)
_TEX_COMMAND = re.compile(r"\\(?!textit|textbf|emph)[A-Za-z]+(?:\{[^{}]{0,40}\})?|[_^]\{[^{}]{0,40}\}")
_PLAIN_WORD = re.compile(
    r"(?<![\w^])(?!(?:log|exp|min|max|sin|cos|poly|polylog|mod)\b)[^\W\d_]{3,}(?![\w(^])|[\u0e00-\u9fff]{2}"
)
# The mark in Bürger*innen becomes a soft hyphen, which keeps the word whole and its letters in their places.
_GENDER_MARK = re.compile(r"(?<=[^\W\d_]{3})(?:(?:[*:_·(]|/-?)(?=innen\b)|\*(?=in\b)|(?<=er)[:_](?=in\b))")
GENDER_CUE = r"[*:_(/-]innen|[*:_]in\b"
_GENDER_ENDING = r"·(?<=\w{3}·)(?:[lnst]?e|euse|t?rice|ère|i?ve)s?\b"  # acteur·rice·s
_ENVIRONMENT = (
    r"\\begin\{((?:equation|align|alignat|eqnarray|gather|multline|(?:display)?math|array|cases|[pbvV]?matrix|tabular"
    r"|tikzpicture|verbatim|lstlisting)\*?)\}.{0,3000}?\\end\{\1\}"
)
_COMMAND = (
    r"\\(?:cite[a-z]{0,6}|(?:eq|c|auto)?ref|url|href|label|begin|end|usepackage|documentclass|(?:text)?color)"
    r"(?:\[[^\]]{0,80}\])?\{[^{}]{0,300}\}|\\[A-Za-z]+"
)
_SECTIONS = """abstract aim analysis approach background case clinical conclusion context criteria data design
discussion evidence finding funding goal hypothesis implication importance interpretation intervention introduction key
keyword limitation level main material measure measurement method methodology motivation objective originality outcome
participant patient practical principal purpose rationale registration relevance research result selection setting
significance source study subject summary synthesis trial value availability implementation collection search"""
_SECTION = rf"(?i:(?:{'|'.join(_SECTIONS.split())})(?:s|\(s\))?)"
_LABEL = (
    rf"[.!?\n]\s{{0,9}}(?=[A-Z]){_SECTION}(?:(?:[ ,/&]|(?i:and|of)\b){{1,7}}{_SECTION}){{0,5}}(?: ?:|\.? ?[-–—] |\.?—)"
)
_NOTICE = (
    r"(?i:all rights reserved|\[abstract from (?:author|publisher)\]|\(psyc\w{1,8} database record[^\n]{0,80}"
    r"|\(abstract truncated[^)]{0,30}\)|\(as provided\)|this article is protected by copyright)"
    r"|Published by (?:Elsevier|Oxford|Wiley|John Wiley|Springer|Wolters|BMJ|Informa|IOP|AIP)[^.\n]{0,120}"
)
# Each pattern runs only on texts that hold one of its cues, which is most of the speed.
_MARKUP = [
    (("<",), re.compile(f"{_SCRIPT}|{_TAG}", re.DOTALL)),
    (("\\begin",), re.compile(_ENVIRONMENT, re.DOTALL)),
]
_REMOVED = [
    (("\\",), re.compile(_COMMAND)),
    (("·",), re.compile(_GENDER_ENDING)),
    (("://", "www.", "doi:", ".com/"), re.compile(_ADDRESS)),
    (("@",), re.compile(_MAIL)),
    ((":", "- ", "– ", "—"), re.compile(_LABEL)),
]
_NOTICES = re.compile(_NOTICE)
_NOTICE_CUES = ("eserved", "RESERVED", "ABSTRACT", "Database Record", "Provided)", "protected by", "Published by")
# An ASCII text without a match is left alone by every pattern above. This one is for Arrow, which has no look-around.
_ANY_CUE = "|".join(
    [
        r"[&<$\\@{]|[a-z]-\s|\(cid:|://|www\.|doi:|\.com/",
        rf"{_SECTION}(?: ?:|\.? ?- )",
        GENDER_CUE,
        *map(re.escape, filter(str.isascii, _NOTICE_CUES + COPYRIGHT_CUES)),
    ]
)


def clean(text: str) -> str:
    """The author's words alone, in one spelling of each character."""
    return respell(blank_out(_unescape(text)))


def clean_all(texts: list[str]) -> list[str]:
    """`clean` of each. Most texts need only lower case, which one search through all of them shows."""
    may_change = pc.match_substring_regex(
        pa.array([text if text.isascii() else "&" for text in texts], pa.large_string()), _ANY_CUE
    )
    return [
        clean(text) if is_cued else text.lower() for text, is_cued in zip(texts, may_change.to_pylist(), strict=True)
    ]


def blank_out(text: str) -> str:
    """The text with spaces over whatever is not to be counted, so that the rest keeps its place."""
    text = "\n" + text  # lets a label open the text
    if any(cue in text for cue in COPYRIGHT_CUES):
        text = _blank(text, copyright_spans(text))
    text = _blank_matches(text, _MARKUP)
    if "$" in text or "\\" in text:
        text = _blank(text, _formula_spans(text))
    text = _blank_matches(text, [*_REMOVED, (_NOTICE_CUES, _NOTICES)])
    if any(cue in text for cue in ("innen", "*in", ":in", "_in")):
        text = _GENDER_MARK.sub(lambda mark: "\u00ad" * len(mark[0]), text)
    return text[1:]


def removed_pieces(text: str) -> list[str]:
    """What cleaning takes out of a text, in order."""
    text = _unescape(text)
    left = blank_out(text)
    stretches = (text[slice(*gap.span())] for gap in re.finditer(r"\s{2,}", left))
    return [" ".join(stretch.split()) for stretch in stretches if any(map(str.isalpha, stretch))]


def respell(text: str) -> str:
    """Lower case, with composed accents, plain hyphens and apostrophes, and no ligatures."""
    if "{" in text:
        text = _TEX_BRACES.sub(r"\1", text)  # {B}ayesian
    if text.isascii():
        return text.lower()
    # NFKC would turn ™ into letters, and would split the Thai vowel that ICU's dictionary knows whole.
    text = unicodedata.normalize("NFKC", text.replace("™", " ")).replace("\u0e4d\u0e32", "\u0e33")
    for old, new in _PUNCTUATION.items():
        text = text.replace(old, new)
    return _VOWEL_MARKS.sub("", turkish_case(text)).replace("İ", "i").lower()


def turkish_case(text: str) -> str:
    """In Turkish the small I has no dot. Its own two letters make a twentieth of any Turkish text, and show it."""
    is_turkish = "I" in text and 100 * (text.count("ı") + text.count("İ")) >= max(len(text), 200)
    return text.replace("I", "ı") if is_turkish else text


def _unescape(text: str) -> str:
    """Characters in place of their HTML and TeX escapes, and of what PDFs and wrong encodings leave."""
    if not text.isascii() and _MOJIBAKE_CUE.search(text) and _MOJIBAKE.search(text):
        text = ftfy.fix_encoding(text)
    if "&" in text:
        text = re.sub(r"&(?:amp;)?(#?\w{1,8};)", lambda entity: html.unescape("&" + entity[1]), text)
    if "<" in text:
        text = _INLINE_TAG.sub("", text)
    if "(cid:" in text:  # a glyph that a PDF could not name; 173 is the soft hyphen
        text = re.sub(r"\(cid:\d{1,5}\)", " ", re.sub(r"\(cid:173\)\s?", "", text))
    if "- " in text or "-\n" in text or "-\r" in text:
        text = _LINE_BREAK.sub("-", text)
    if "$-" in text:
        text = _TEX_INITIAL.sub(r"\1", text)
    return tex_letters(text)


def _formula_spans(text: str) -> Iterator[tuple[int, int]]:
    """What stands between two dollar signs is mathematics only if it does not read as words."""
    place = 0
    while found := _MATH.search(text, place):
        bare, commands = _TEX_COMMAND.subn(" ", found[0])
        signs = commands + sum(map(bare.count, "=^_"))
        if len(_PLAIN_WORD.findall(bare)) <= min(signs, 3):
            yield found.span()
            place = found.end()
        else:
            place = found.start() + 1


def _blank(text: str, spans: Iterator[tuple[int, int]]) -> str:
    kept, place = [], 0
    for start, end in spans:
        kept += [text[place:start], " " * (end - start)]
        place = end
    return "".join(kept) + text[place:]


def _blank_matches(text: str, patterns: Sequence[tuple[tuple[str, ...], re.Pattern[str]]]) -> str:
    for cues, pattern in patterns:
        if any(cue in text for cue in cues):
            text = pattern.sub(_spaces, text)
    return text


def _spaces(match: re.Match[str]) -> str:
    return " " * len(match[0])
