"""Words that carry no theme. The English lists are our own: common ones drop ai, web, system and information."""

from functools import cache

import stopwordsiso

LANGUAGES = {
    "en": "English", "ar": "Arabic", "bn": "Bengali", "bg": "Bulgarian", "ca": "Catalan", "zh": "Chinese",
    "hr": "Croatian", "cs": "Czech", "da": "Danish", "nl": "Dutch", "et": "Estonian", "fi": "Finnish", "fr": "French",
    "de": "German", "el": "Greek", "he": "Hebrew", "hi": "Hindi", "hu": "Hungarian", "id": "Indonesian",
    "it": "Italian", "ja": "Japanese", "ko": "Korean", "lv": "Latvian", "lt": "Lithuanian", "no": "Norwegian",
    "fa": "Persian", "pl": "Polish", "pt": "Portuguese", "ro": "Romanian", "ru": "Russian", "sk": "Slovak",
    "sl": "Slovenian", "es": "Spanish", "sw": "Swahili", "sv": "Swedish", "th": "Thai", "tr": "Turkish",
    "uk": "Ukrainian", "ur": "Urdu", "vi": "Vietnamese",
}  # fmt: skip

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

FILLER = frozenset(_FILLER.split())


@cache
def stop_words(language: str) -> frozenset[str]:
    """The function words of a language, in lower case."""
    return frozenset(_ENGLISH.split() if language == "en" else stopwordsiso.stopwords(language))
