"""From one text to its terms."""

import re
import unicodedata

import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st

import crosstopic as ct
from crosstopic.text.cleaning import clean, clean_all, removed_pieces
from crosstopic.text.stop_words import LANGUAGES as CODES, stop_words
from crosstopic.text.words import _split, read_words, word_spans


def terms(*texts, **settings):
    table = pd.DataFrame({"corpus": "A", "text": texts})
    return set(ct.prepare(table, **{"min_count": 1, "min_documents": 1, **settings}).vocabulary)


@pytest.mark.parametrize(
    "text",
    [
        "Tides rise. © 2021 Elsevier B.V. All rights reserved.",
        "Tides rise. ©2019 the Author(s).",
        "Tides rise. (C) 2004 Wiley Periodicals, Inc.",
        "Tides rise.Copyright © 2020 by the Society. Licensee MDPI, Basel.",
        "Tides rise. Crown Copyright 2011 Published by Elsevier Ltd.",
        "Tides rise. Published by Elsevier Ltd.",
        "© 2018 Elsevier B.V. Tides rise.",
        "Tides rise. (PsycInfo Database Record (c) 2024 APA, all rights reserved).",
        "Tides rise. [ABSTRACT FROM AUTHOR] Copyright of Sea is the property of Press and may not be copied.",
        "BACKGROUND: Tides. MATERIALS AND METHODS: Rise.",
        "Background and Purpose- Tides. Design/methodology/approach – Rise. Conclusion(s): tides.",
        "Tides (https://example.org/sea?x=1) rise, www.example.org, github.com/sea/code, ann@example.org",
        '<jats:p class="x">Tides&nbsp;<i>rise</i></jats:p> &lt;br/&gt;',
        r"\emph{Tides} $\mathcal{O}(\log n)$ {R}ise \cite{roe2020} $$ax+by$$ \(cx\)",
        "_Tides_ **rise** in 2019, 42 to the 21st",
    ],
)
def test_only_the_authors_words_are_counted(text):
    assert terms(text) == {"tides", "rise"}


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("It cost $5 million for bridges and $10 for bread.", {"bridges", "bread"}),
        ("When p<0.05 tides rise and x>2 bees fly.", {"tides", "bees"}),
        ("Tides rise. Copyright law protects bakers.", {"copyright", "law", "bakers"}),
        ("The Tide© scale measures floods, (c) 2000 times.", {"scale", "floods", "times"}),
        ("Under Section 501(c) 2018 Charities lost donors. Bakers wept.", {"charities", "donors", "bakers"}),
        ("They chose (b) 2017 or (c) 2018 Budgets for schools. Bakers wept.", {"budgets", "schools", "bakers"}),
        ("The © sign protects songs. Bakers wept.", {"sign", "songs", "bakers"}),
        ("Tides rise. © 2020 Acme Press. Bakers wept and bees flew.", {"bakers", "bees"}),
        ("Micro$oft sells bread to bakers for big buck$ daily.", {"bread", "bakers"}),
        ("Save $$ on bread and bridges $$ today, or pay $5/loaf to bakers in US$.", {"bread", "bridges", "bakers"}),
        (r"We use $\textit{soft labels}$ here.", {"soft", "labels"}),
        ("BERT: background noise matters.", {"bert", "background"}),
        (
            "AI, 3D, COVID-19, semi-supervised, web, system",
            {"ai", "3d", "covid-19", "semi-supervised", "web", "system"},
        ),
        (
            r"The nation’s $k$-means, CO<sub>2</sub>, ﬁsh and Schr\"{o}der",
            {"nation", "k-means", "co2", "fish", "schröder"},
        ),
    ],
)
def test_what_only_resembles_noise_is_kept(text, kept):
    assert terms(text) >= kept


def test_accents_are_one_spelling_however_they_arrived():
    text = "Müller visits cafés"
    for spelling in (text, unicodedata.normalize("NFD", text), text.encode().decode("cp1252")):
        assert terms(spelling) == {"müller", "visits", "cafés"}


def test_plurals_merge_under_the_commonest_spelling():
    text = (
        "networks networks network query query queries bias bias biases matrices matrices matrix child child children"
    )
    assert terms(text, "gnn gnns gnns pre-trained pre-trained pretrained") == {
        "networks",
        "query",
        "bias",
        "matrices",
        "child",
        "gnns",
        "pre-trained",
    }
    assert terms("network networks", merge_plurals=False) == {"network", "networks"}


def test_different_words_do_not_merge():
    words = {"learning", "learn", "media", "medium", "aids", "aid", "economics", "economic", "loss", "los"}
    assert terms(" ".join(sorted(words))) == words


LANGUAGES = {
    "zh": ("我们的经济正在发展，而且政府也在支持教育。", {"经济", "政府", "教育"}, {"我们", "的"}),
    "ja": ("これは経済の問題であり、政府がその教育を支援する。", {"経済", "政府", "教育"}, {"これ", "の"}),
    "th": ("รัฐบาลและประชาชนมีปัญหาที่โรงเรียนในประเทศ", {"รัฐบาล", "ประชาชน"}, {"และ", "ที่"}),
    "hi": ("सरकार ने शिक्षा और किसानों के लिए एक योजना बनाई है।", {"सरकार", "शिक्षा", "योजना"}, {"और", "के"}),
    "de": (
        "Die Häuser und das Haus sind nicht für die Straße, aber die Häuser sind alt.",
        {"häuser", "straße"},
        {"und", "haus"},
    ),
    "fr": (
        "L’économie et les réseaux sont dans un réseau d'écoles, mais pas les réseaux.",
        {"économie", "réseaux", "écoles"},
        {"les", "réseau"},
    ),
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_other_languages_give_whole_words_without_their_stop_words(language):
    text, kept, gone = LANGUAGES[language]
    counts = ct.prepare(pd.DataFrame({"corpus": ["A"], "text": [text]}), min_count=1, min_documents=1)
    assert counts.preparation["languages"] == {language: 1}
    assert kept <= set(counts.vocabulary)
    assert not gone & set(counts.vocabulary)


@pytest.mark.parametrize(
    ("language", "subjects", "functions"),
    [
        ("de", "recht macht menschen zeit arbeit", "und ihrem wurden vgl"),
        ("es", "trabajo empleo estado poder", "de estaban nuestras"),
        ("ru", "война россия жизнь человек", "и которого была"),
        ("fr", "état droit personnes valeur", "les étaient leurs"),
    ],
)
@pytest.mark.slow
def test_stop_lists_hold_function_words_only(language, subjects, functions):
    assert terms(f"{subjects} {functions}", language=language, merge_plurals=False) == set(subjects.split())


def test_every_language_has_function_words_of_its_own(monkeypatch):
    monkeypatch.setattr("crosstopic.text.stop_words.lemma", lambda word, language: word)
    assert min(len(stop_words.__wrapped__(code)) for code in CODES) >= 70


def test_korean_nouns_lose_their_particles():
    assert terms("정부는 정부가 학교에서 학교 고양이") == {"정부", "학교", "고양이"}


def test_filler_that_can_be_a_subject_goes_only_from_abstracts():
    assert terms("new jobs", "better schools", "my studies") == {"new", "jobs", "better", "schools", "studies"}
    assert terms("We propose new jobs", "Our studies of schools") == {"jobs", "schools"}


@pytest.mark.parametrize("mark", ["*", ":", "_", "/", "/-", "·"])
def test_a_gender_mark_does_not_part_a_word(mark):
    assert terms(f"Bürger{mark}innen", f"Lehrer{mark}innen", language="en") == {"bürgerinnen", "lehrerinnen"}


def test_what_cleaning_removes_is_listed():
    text = "Tides $x^2$ rise,  see www.example.org now. © 2021 Elsevier B.V. All rights reserved."
    assert removed_pieces(text) == ["$x^2$", "www.example.org", "© 2021 Elsevier B.V. All rights reserved."]


def test_a_german_abstract_does_not_take_english_words_away():
    english = [f"The war is over and the {who} are at home, but it was a long war." for who in ("bakers", "bees")]
    found = terms(*english, "Das war nicht gut für die Straße, und wir sind mit dem Brot zu ihm gegangen.")
    assert {"war", "straße"} <= found
    assert not {"nicht", "und", "the"} & found


def test_the_language_can_be_set():
    assert terms("the war und bread tides", language="de") == {"bread", "tides"}


def test_stop_words_take_their_plurals_and_kept_words_beat_every_rule():
    text = "models model model tides tides bees bees in R for us, we propose"
    assert terms(text, stop_words=["Models"], keep_words=["r", "US"], min_count=2) == {"tides", "bees", "r", "us"}
    assert "propose" in terms(text, drop_filler=False)


def test_words_that_a_line_break_cut_are_rejoined():
    cut = "Computa(cid:173) tion (cid:12), computa- tion, computa-\ntion and computation, short- and long-term"
    assert terms(cut) == {"computation", "short", "long-term"}


@pytest.mark.parametrize(
    ("text", "language", "present", "absent"),
    [
        ("Işık kırmızı ve ışık sarı.", "tr", {"ışık"}, {"işık"}),
        ("In Işık's lab, Ice melts.", "en", {"ice"}, {"ıce"}),
        ("المَدْرَسَة فِي المدرسة والجسر", "ar", {"المدرسة"}, {"فِي", "في", "المَدْرَسَة"}),
        ("我們對於這些橋樑還是沒有辦法", "zh", {"橋樑"}, {"我們", "對於", "這些", "還是"}),
        ("ごみを集めていましたが、橋は直されなかった", "ja", {"ごみ", "橋"}, {"てい", "した", "され", "なか"}),
        (
            r"Tides \begin{align*} ab + cd \\ ef \end{align*} and \begin{itemize} gulls \end{itemize}",
            "en",
            {"gulls"},
            {"ab", "ef"},
        ),
    ],
)
def test_what_scripts_and_tex_add_to_words_is_left_out(text, language, present, absent):
    found = terms(text, language=language)
    assert present <= found
    assert not absent & found


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.lists(
        st.sampled_from(
            [
                "Tides",
                " ",
                ". ",
                "\n",
                "RESULTS",
                ":",
                "-",
                "- ",
                "(C) 2020 ",
                "Elsevier",
                "$",
                "é",
                "All rights reserved",
            ]
        )
    )
)
def test_the_shortcut_for_plain_texts_changes_nothing(pieces):
    assert clean_all(["".join(pieces)]) == [clean("".join(pieces))]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text("ab1-' _.\né国", max_size=12), min_size=1, max_size=4), st.booleans())
def test_the_quick_split_gives_the_words_of_the_pattern(texts, pauses):
    found = [list(filter(None, words)) for words in _split(texts, pauses).to_pylist()]
    assert found == [[text[start:end] for start, end in word_spans(text, pauses)] for text in texts]


def test_words_do_not_depend_on_how_the_texts_are_batched(monkeypatch):
    texts = [f"Tide {'naïve ' * (number % 3)}word{number % 11} l'état" if number % 7 else " - " for number in range(50)]
    monkeypatch.setattr("crosstopic.text.words._TEXTS_AT_ONCE", 1)
    stream = read_words(texts)
    for number, text in enumerate(texts):
        assert [stream.words[word] for word in stream[number]] == re.findall(r"\w\w+", text.lower())
