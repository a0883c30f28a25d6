"""Which language a text is in, and the words of each language that are not counted."""

import re
from functools import cache
from importlib.resources import files

import numpy as np
import simplemma
import stopwordsiso
from scipy import sparse

from crosstopic.data.matrices import row_runs
from crosstopic.text.cleaning import respell
from crosstopic.text.forms import lemma

LANGUAGES = {
    "en": "English", "ar": "Arabic", "bn": "Bengali", "bg": "Bulgarian", "ca": "Catalan", "zh": "Chinese",
    "hr": "Croatian", "cs": "Czech", "da": "Danish", "nl": "Dutch", "et": "Estonian", "fi": "Finnish", "fr": "French",
    "de": "German", "el": "Greek", "he": "Hebrew", "hi": "Hindi", "hu": "Hungarian", "id": "Indonesian",
    "it": "Italian", "ja": "Japanese", "ko": "Korean", "lv": "Latvian", "lt": "Lithuanian", "no": "Norwegian",
    "fa": "Persian", "pl": "Polish", "pt": "Portuguese", "ro": "Romanian", "ru": "Russian", "sk": "Slovak",
    "sl": "Slovenian", "es": "Spanish", "sw": "Swahili", "sv": "Swedish", "th": "Thai", "tr": "Turkish",
    "uk": "Ukrainian", "ur": "Urdu", "vi": "Vietnamese",
}  # fmt: skip
# For these we have no list of our own, and take that of Stopwords ISO as it is.
OTHER_LANGUAGES = {
    "af": "Afrikaans", "hy": "Armenian", "eu": "Basque", "br": "Breton", "eo": "Esperanto", "gl": "Galician",
    "gu": "Gujarati", "ha": "Hausa", "ga": "Irish", "ku": "Kurdish", "la": "Latin", "ms": "Malay", "mr": "Marathi",
    "so": "Somali", "st": "Sotho", "tl": "Tagalog", "yo": "Yoruba", "zu": "Zulu",
}  # fmt: skip
UNKNOWN = "und"
LANGUAGE_NAMES = LANGUAGES | OTHER_LANGUAGES | {UNKNOWN: "an unknown language"}

_ENGLISH = """
a about above according accordingly across actually after afterwards again against ago ain't albeit all almost alone
along alongside already also although always am amid among amongst an and another any anybody anyhow anymore anyone
anything anyway anywhere are aren't around as aside at away back be became because become becomes becoming been before
behind being below beside besides between beyond both but by came can can't cannot cf come comes coming could couldn't
despite did didn't do does doesn't doing don't done down due during each eg eight either else elsewhere enough
especially et al etc even ever every everybody everyone everything everywhere except far few fewer first five for
former four from further furthermore get gets getting give given gives giving go goes going gone gonna got gotten had
hadn't has hasn't have haven't having he hence her here hereby herein hers herself him himself his how however i ie if
ii iii in indeed instead into is isn't it its itself iv just last later latter least less let lets like likewise lot
lots made make makes making many may maybe me meanwhile merely might more moreover most mostly mr mrs ms much must
mustn't my myself namely nearly neither never nevertheless next nine no nobody none nonetheless nor not nothing now
nowhere of off often oh ok okay on once one ones only onto or other others otherwise ought our ours ourselves out over
overall own per perhaps please put quite rather really regarding regardless respectively said same say saying says
second see seem seemed seems seen seven several shall she should shouldn't simply since six so some somebody somehow
someone something sometimes somewhat somewhere still such take taken takes taking ten than that the their theirs them
themselves then there thereafter thereby therefore therein these they thing things third this those though three
through throughout thus till to together too took toward towards two under unless unlike until up upon us use used
uses using usually versus very via vs was wasn't way ways we well went were weren't what whatever when whenever where
whereas whereby wherein wherever whether which whichever while whilst who whoever whole whom whose why will with within
without won't would wouldn't yeah yes yet you your yours yourself yourselves
"""

# What every abstract says whatever its subject, then the same for transcripts of speeches.
_FILLER = """
able abstract achieve achieved achieves achieving additionally address addressed addresses addressing aim aimed aiming
aims allow allowed allowing allows approach approaches article articles author authors available based better called
commonly compared conclude concluded conclusion conclusions conduct conducted consequently consider considered
considering considers consistently demonstrate demonstrated demonstrates demonstrating describe described describes
different discuss discussed discusses effective effectively effectiveness employ employs enable enables enabling
examine examined examines existing experiment experimental experiments extensive extensively finally find finding
findings finds firstly found github highly http https important importantly include included includes including
indicate indicated indicates introduce introduced introduces introducing investigate investigated investigates known
leverage leverages leveraging method methods named new notably novel obtain obtained obtains outperform outperformed
outperforming outperforms paper papers particular particularly present presented presents previous previously propose
proposed proposes proposing provide provided provides providing publicly recent recently result resulting results
secondly show showed showing shown shows significant significantly specifically state-of-the-art studied studies study
suggest suggested suggests superior superiority typically utilize utilized utilizes utilizing various widely www

applause inaudible laughter thank thanks tonight
"""

# Outside abstracts these are subject matter: one's studies, an address, the paper, election results.
_ONLY_IN_ABSTRACTS = """abstract address addresses aim aims article articles author authors conduct experiment
experimental experiments leverage method methods novel paper papers present presents result results show shows studies
study superior superiority employ employs"""
_ABSTRACT_CUES = ("propose", "proposed", "paper", "study", "article", "results", "findings", "method", "methods")
_ABSTRACT_SHARE = 0.3  # of documents with a cue: 0.94 of conference abstracts have one, and 0.06 of the demo's passages

# The Chinese list is in simplified characters. These are its characters that are written otherwise in traditional ones.
_TRADITIONAL = str.maketrans(
    "们这个为与对于么样还时说从来过后里将并关该当让给没无则问会边别处点儿尔换几记继间简见较结紧经据开离连论吗哟难宁凭岂确设胜虽随万啰许总着纵诸众仅尽进况两乌呜哒哗吓喽呗叮够归贼极兴业体实应属数条头达现长种类内须顺适属",
    "們這個為與對於麼樣還時說從來過後裡將並關該當讓給沒無則問會邊別處點兒爾換幾記繼間簡見較結緊經據開離連論嗎喲難寧憑豈確設勝雖隨萬囉許總著縱諸眾僅盡進況兩烏嗚噠嘩嚇嘍唄叮夠歸賊極興業體實應屬數條頭達現長種類內須順適屬",
)
# ICU cuts the endings of Japanese verbs into scraps of hiragana. Few nouns are written in one or two.
_SCRAP = re.compile("[\u3041-\u3096]{1,2}")
_SHORT_NOUNS = frozenset("がん ごみ うつ まち ひと いえ くに みず こめ すし ねこ いぬ けが".split())  # noqa: SIM905
_CODES = list(LANGUAGE_NAMES)  # English first, so that it wins ties
_SHARE = 0.12  # running text in any language has at least this share of function words
_DISTINCT = 3  # one word proves nothing: sea is a function word in Spanish
_OTHER_WEIGHT = 0.8  # of the evidence for OTHER_LANGUAGES, so that Malay must be plain to displace Indonesian
_PROSE_WORDS = 8  # in a document, on average: fewer may be keywords, which have no function words in any language
_OWN_HITS = 5  # the evidence that a document needs to differ from the rest


@cache
def stop_words(language: str) -> frozenset[str]:
    """The function words of a language, in lower case.

    The Stopwords ISO lists also hold nouns such as Recht, trabajo and война. Of them, only the forms of our own words
    are taken.
    """
    if language not in LANGUAGES:
        return frozenset(map(respell, stopwordsiso.stopwords(language)))
    own, nouns = _function_words(language)
    if language == "en":
        return own
    listed = set(map(respell, stopwordsiso.stopwords(language))) - own - nouns
    return own | {word for word in listed if word.isalpha() and lemma(word, language) in own}


@cache
def _function_words(language: str) -> tuple[frozenset[str], frozenset[str]]:
    """Our own list, and the nouns that are spelled like forms of its words."""
    if language == "en":
        return frozenset(_ENGLISH.split()), frozenset()
    lists = files("crosstopic.text").joinpath("function_words.txt").read_text("utf-8")
    section = lists.partition(f"\n[{language}]\n")[2].partition("\n[")[0]
    words = set(map(respell, (section + section.translate(_TRADITIONAL) * (language == "zh")).split()))
    nouns = {word for word in words if word.startswith("-")}
    return frozenset(words - nouns), frozenset(word[1:] for word in nouns)


@cache
def _common_words(language: str) -> frozenset[str]:
    """What a language is recognised by. Here a frequent noun does no harm, and no dictionary need be loaded."""
    own = _function_words(language)[0]
    return own if language == "en" else own | stopwordsiso.stopwords(language)


def filler_words(matrix: sparse.csr_matrix, words: list[str], are_short: bool) -> frozenset[str]:
    """All of the filler in abstracts, none in short answers, and elsewhere those words that name no subject."""
    if np.mean(matrix @ np.isin(np.array(words, object), _ABSTRACT_CUES) > 0) >= _ABSTRACT_SHARE:
        return frozenset(_FILLER.split())
    return frozenset() if are_short else frozenset(_FILLER.split()) - set(_ONLY_IN_ABSTRACTS.split())


def is_scrap(word: str) -> bool:
    return len(word) < 3 and _SCRAP.fullmatch(word) is not None and word not in _SHORT_NOUNS


def word_languages(matrix: sparse.csr_matrix, words: list[str]) -> tuple[list[str], dict[str, int]]:
    """The language in which each word mostly occurs, and the documents in each language, commonest first.

    Deciding by word keeps "war" and "die" in an English collection that holds a few German abstracts.
    """
    of_document = _document_languages(matrix, words)
    found, sizes = np.unique(of_document, return_counts=True)
    members = sparse.csr_matrix(of_document == found[:, None], dtype=np.int32)
    of_word = found[(members @ matrix).toarray().argmax(axis=0)]
    documents = {_CODES[found[place]]: int(sizes[place]) for place in np.argsort(-sizes, kind="stable")}
    return [_CODES[language] for language in of_word], documents


def _document_languages(matrix: sparse.csr_matrix, words: list[str]) -> np.ndarray:
    # Some lists hold every letter and digit, which would claim any text with formulas.
    column = {word: place for place, word in enumerate(words) if len(word) > 1 or not word.isascii()}
    listed = sparse.lil_matrix((len(_CODES), len(words)), dtype=np.int32)
    for language, code in enumerate(_CODES):
        listed[language, [column[word] for word in _common_words(code) & column.keys() if not word.isdigit()]] = 1
    used = np.unique(listed.tocsr().indices)
    lists, hits = listed.tocsr()[:, used].T.toarray(), np.empty((matrix.shape[0], len(_CODES)), np.float32)
    for rows in row_runs(matrix):
        said = matrix[rows][:, used]
        hits[rows] = np.where(said.sign() @ lists < _DISTINCT, 0, said @ lists)
    hits *= np.where(np.isin(_CODES, list(OTHER_LANGUAGES)), _OTHER_WEIGHT, 1)
    lengths = matrix @ np.ones(len(words), np.int32)
    best, most = hits.argmax(axis=1), hits.max(axis=1)
    running = most > _SHARE * lengths
    main = int(np.bincount(best[running], minlength=1).argmax()) if running.mean() >= 0.2 else 0
    if main == 0 and lengths.mean() >= _PROSE_WORDS and not _is_english(matrix, words):
        main = _CODES.index(UNKNOWN)
        running &= best != 0
    differs = running & (most >= _OWN_HITS) & (most >= 1.5 * hits[:, main])
    return np.where(differs, best, main)


def _is_english(matrix: sparse.csr_matrix, words: list[str]) -> bool:
    """By its function words, or else by whether a dictionary knows half of its commonest words."""
    times = np.ones(matrix.shape[0], np.int32) @ matrix
    commonest = [place for place in np.argsort(-times, kind="stable")[:200] if times[place]]
    spelled = [words[place] for place in commonest if len(words[place]) > 2 and not re.search(r"\d", words[place])]
    if {"the", "and"} <= set(spelled[:20]):
        return True
    if all(len(words[place]) > 3 and words[place].isascii() for place in commonest[:20]):
        return True  # no language's prose, but names or technical terms
    return 2 * sum(simplemma.is_known(word, "en") for word in spelled) >= len(spelled)
