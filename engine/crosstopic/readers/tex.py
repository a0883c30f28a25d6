"""TeX's spelling of accented letters. Full converters cut a text short at a bare %, which abstracts are full of."""

import re
import unicodedata

_MARKS = "\u0300\u0301\u0302\u0303\u0308\u0304\u0307\u0327\u030c\u0306\u030b\u030a\u0328"
_ACCENTS = dict(zip("`'^~\"=.cvuHrk", _MARKS, strict=True))
_ACCENT = re.compile(r"""\\([`'^~"=.]|[cvuHrk](?=\{))(?:\{\\?([A-Za-z])\}|\\?([A-Za-z]))""")
_LETTERS = {"ss": "ß", "o": "ø", "O": "Ø", "l": "ł", "L": "Ł", "ae": "æ", "aa": "å", "oe": "œ"}
_LETTER = re.compile(r"\{\\(ss|[oOlL]|ae|aa|oe)\}|\\(ss)\{\}")


def tex_letters(text: str) -> str:
    r"""The text with ü for \"u and ß for {\ss}."""
    if "\\" not in text:
        return text
    text = _LETTER.sub(lambda letter: _LETTERS[letter[1] or letter[2]], text)
    text = _ACCENT.sub(lambda accent: (accent[2] or accent[3]) + _ACCENTS[accent[1]], text)
    return unicodedata.normalize("NFC", text)
