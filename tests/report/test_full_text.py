import pandas as pd
import pytest

import crosstopic as ct
from crosstopic.data.full_text import counts_without_text, shared_columns, without_text
from crosstopic.readers.passages import split_documents
from planted_study import planted_documents


@pytest.fixture(scope="module")
def documents():
    table = planted_documents(n=10, length=30)
    return table.assign(id=table.index.astype(str), venue="The Annual Meeting on Seas, Farms and Cities of the North")


@pytest.mark.parametrize(
    "copy",
    [
        lambda text: text + ".",
        lambda text: " " + text.upper(),
        lambda text: text.replace(" ", "  ", 3),
        lambda text: text[:25] + "…",
        lambda text: f"Summary: {text[60:140]}",
        lambda text: " ".join(sorted(text.split())),
        lambda text: " ".join(word[:5] for word in text.split()[::2]),
    ],
)
@pytest.mark.parametrize("passages", [False, True])
def test_a_column_of_near_copies_or_excerpts_is_left_out_and_named(documents, copy, passages):
    table = documents.assign(other=documents["text"].map(copy))
    table = split_documents(table, 20) if passages else table
    assert shared_columns(ct.Counts(None, [], table)) == (
        ["corpus", "title", "year", "doi", "id", "venue", *["passage_of"] * passages],
        ["text", "other"],
    )
    pd.testing.assert_frame_equal(without_text(table), table.drop(columns="other").assign(text=""))


def test_the_odd_cell_that_quotes_its_text_is_blank_and_the_others_stay(documents):
    remarks = ["Worth a second look", documents["text"][1][20:90], "x" * 301, *[""] * 37]
    assert without_text(documents.assign(remark=remarks))["remark"][:3].tolist() == ["Worth a second look", "", ""]


def test_a_title_stays_when_it_heads_its_text_but_not_when_it_is_its_opening_or_all_of_it(documents):
    titles = documents["title"] + ", on matters of land and water"
    assert "title" in without_text(documents.assign(title=titles, text=titles + "\n\n" + documents["text"]))
    assert "title" not in without_text(documents.assign(title=documents["text"].str[:50]))
    assert "title" not in without_text(documents.assign(text=documents["title"]))


def test_short_answers_are_found_too():
    answers = pd.DataFrame(
        {"id": list("abc"), "corpus": "x", "text": ["Too many", "No", "我不知道"], "sex": list("mom")}
    )
    assert list(without_text(answers.assign(raw=["Too many.", "no ", "我不知道。"]))) == list(answers)


def test_ids_some_titles_and_replies_that_quote_the_text_go_too(documents):
    titles = documents["title"].where(documents.index % 3 > 0, documents["text"].str[:150])
    table = documents.assign(
        id=documents["text"].str[:120], title=titles, reply_to=documents["text"].shift(1, fill_value="")
    )
    counts = counts_without_text(ct.prepare(pd.concat([table, table[:1].assign(id="again")]), unit="reply_to"))
    left = counts.documents.to_csv() + counts.dropped.to_csv()
    assert not any(text[20:80] in left for text in documents["text"])
    assert (counts.documents["id"].is_unique, counts.documents["title"][1]) == (True, documents["title"][1])
    assert counts.unit_index.max() == 39
