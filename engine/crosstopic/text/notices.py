"""Find a publisher's copyright notice, and none of the prose around it."""

import re
from collections.abc import Iterator

COPYRIGHT_CUES = ("©", "Ⓒ", "ⓒ", "(C)", "(c) 1", "(c) 2", "Copyright", "COPYRIGHT")
_YEAR = r"(?:19|20)\d\d\b"
_MARK = re.compile(
    rf"(?:(?:Crown )?(?i:copyright):? ?)?(?:(?<!\w)[©Ⓒⓒ]|©(?= ?{_YEAR})|(?<![\w)])\([Cc]\) ?{_YEAR},? (?=[A-Z]))"
    rf"|(?:^|(?<=[.\n\]])) ?(?:Crown )?(?i:copyright):? (?:{_YEAR}|\([Cc]\)|of .{{1,200}}? is the property of)"
)
_SENTENCE = re.compile(r"\n?[^\n。]{0,400}?(?:\.(?=\s*[A-Z][a-z ])|。|(?=\n)|$)")
_LICENCE = re.compile(
    r"(?i)rights reserved|licen[cs]e[de]? (?:to|by|under)|^\W*licensee|under (?:\w+ ){0,3}licen[cs]e|creative ?commons"
    r"|open.access article|published by|on behalf of|for permissions|may not be copied|copyright holder"
    r"|users may print|abstract may be abridged|accuracy of the copy|original published version|commercial (?:re-?)?use"
    r"|government work|public domain in|re-use permitted|rights and permissions|copyright applies"
)
_WORD = re.compile(r"[\u0e00-\u9fff]{1,2}|[^\W\d_]{2,}")
_IN_NAMES = re.compile("by|the|of|and|for|on|in|an|as|et|al|de|la|und|für|der|part|authors?|owner|its|their|employer")


def copyright_spans(text: str) -> Iterator[tuple[int, int]]:
    """A notice is its mark and the owner's name, then any sentences that give more names or the licence."""
    place = 0
    while mark := _MARK.search(text, place):
        before = text[max(0, mark.start() - 20) : mark.start()].rstrip(" ")
        opens_sentence = not before[-1:].isalnum()
        place = mark.end()
        # "© dpa" may name its owner in lower case, but not in the middle of a sentence.
        allowed = int(opens_sentence)
        while (sentence := _SENTENCE.match(text, place)) and sentence[0].strip():
            is_name = _prose_words(sentence[0]) <= allowed and not sentence[0].startswith("\n")
            if not is_name and not _LICENCE.search(sentence[0]):
                break
            place, allowed = sentence.end(), 0
        yield mark.start(), place


def _prose_words(sentence: str) -> int:
    return sum(not word[0].isupper() and not _IN_NAMES.fullmatch(word) for word in _WORD.findall(sentence))
