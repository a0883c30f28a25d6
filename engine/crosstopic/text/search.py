"""Find any word or phrase in the texts, whether or not it is in the vocabulary."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from crosstopic.data.corpus import Counts
from crosstopic.data.rows import take_rows
from crosstopic.errors import InputError
from crosstopic.text.boilerplate import blank_boilerplate
from crosstopic.text.cleaning import GENDER_CUE, clean_all, respell
from crosstopic.text.forms import singulars
from crosstopic.text.words import is_unspaced, word_spans

_TEXTS_AT_ONCE = 4000
_AROUND = '"“”„«»()[],;:!?。、'
_SIGN = re.compile(r"[./+#&%$€£@=]")
_WORD_LETTER = r"[\w\u0300-\u036f\u0900-\u0963\u0966-\u0dff]"  # Python's \w leaves out combining marks
# Where cleaning may make a word out of other characters: letters beyond ASCII, escapes, and a break at a line's end.
_RESPELLED = r"[^\x00-\xa9‐-⯿]|&#?\w{2,8};\w|</su[bp]>|\{\w{1,3}\}\w|\\[\"'`^~]|\$-|[a-z]-\s|" + GENDER_CUE


def phrase_words(phrase: str) -> list[str]:
    """The words that were typed. One with signs in it, such as U.S., 9/11 or C++, stays as it is."""
    words = []
    for piece in respell(phrase).split():
        piece = piece.strip(_AROUND)
        piece = piece.removesuffix(".") if piece.count(".") == 1 else piece
        own = [piece[start:end] for start, end in word_spans(piece)]
        words += [piece] if own and _SIGN.search(piece) else own
    if not words:
        raise InputError(f"“{phrase}” holds no word. Type a word or a phrase.")
    return words


def phrase_pattern(counts: Counts, phrase: str) -> re.Pattern[str]:
    """The words in their order, each in any form that preparing merges, with only spaces or hyphens between."""
    words, pattern = phrase_words(phrase), ""
    for place, word in enumerate(words):
        forms = sorted(_forms(counts, word), key=lambda form: (-len(form), form))
        if place:
            pattern += r"[\s-]*" if is_unspaced(words[place - 1] + word) else r"[\s-]+"
        pattern += "(?:" + "|".join(map(_spelled, forms)) + ")"
    before = "" if is_unspaced(words[0]) else f"(?<!{_WORD_LETTER})"
    return re.compile(
        before + pattern + ("" if is_unspaced(words[-1]) else f"(?!{_WORD_LETTER}|\\+\\+|#)"), re.IGNORECASE
    )


def _spelled(form: str) -> str:
    """A hyphen may be a space or be missing, and so may an abbreviation's last point."""
    return r"[\s-]*".join(map(re.escape, form.split("-"))) + "?" * form.endswith(".")


def count_phrase(counts: Counts, phrase: str) -> np.ndarray:
    """(documents,) how often each cleaned text has it."""
    texts, pattern = counts.documents["text"].astype("str").fillna(""), phrase_pattern(counts, phrase)
    # Cleaning is slow, so only texts that might hold the phrase get it.
    possible = np.ones(len(texts), bool)
    for word in phrase_words(phrase):
        openings = "|".join(re.escape(form.partition("-")[0].removesuffix(".")) for form in _forms(counts, word))
        possible[possible] = take_rows(texts, possible).str.contains(openings, case=False)
    # pandas would hand this pattern to Python, which takes twenty times as long.
    possible |= pc.match_substring_regex(pa.array(texts), _RESPELLED).to_numpy(zero_copy_only=False)
    found = np.zeros(len(texts))
    rows, boilerplate = np.flatnonzero(possible), counts.preparation.get("boilerplate", {})
    for some in np.array_split(rows, 1 + len(rows) // _TEXTS_AT_ONCE):
        own = [blank_boilerplate(text, boilerplate) for text in take_rows(texts, some)]
        found[some] = [len(pattern.findall(text)) for text in clean_all(own)]
    return found


def _forms(counts: Counts, word: str) -> set[str]:
    terms, forms = counts.preparation.get("forms", {}), {word}
    if word in terms:
        forms |= {form for form, term in terms.items() if term == terms[word]}
    is_english = "en" in counts.preparation.get("languages", ()) and word.isascii() and len(word) > 3
    if is_english and counts.preparation["options"]["merge_plurals"]:
        forms |= {form for form in (word + "s", *singulars(word)) if form not in terms or word not in terms}
    return forms
