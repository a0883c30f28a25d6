"""Sub-themes: planted ones, none that differ among random corpora, and the newsgroups under coarse topics."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score as ari, normalized_mutual_info_score as nmi

import crosstopic as ct
import toy
from crosstopic.analysis import bridges, document_subthemes, strongest_findings, subthemes
from crosstopic.models.naming import group_label
from crosstopic.subjects.graphs.picture import topic_picture
from crosstopic.subjects.subthemes.groups import subthemes_of
from crosstopic.subjects.subthemes.tables import particular_subthemes, parting_sentence
from null_grid import marked, with_corpora
from pages import Tab


@pytest.fixture(scope="module")
def nested():
    """One topic over three themes, of which only North has the music. Ten of South's texts are on music too."""
    table = toy.table(n_documents=360).rename(columns={"venue": "corpus", "abstract": "text"})
    table["theme"] = table["text"].map(toy.theme_of)
    table["corpus"] = np.where(table["theme"] == "music", "North", table["corpus"])
    table.loc[table.index[table["theme"] == "music"][:10], "corpus"] = "South"
    return ct.MTM(1).fit(ct.prepare(table))


def test_no_subtheme_mixes_two_themes_and_the_shares_are_counts_of_documents(nested):
    documents = nested.counts_.documents.join(document_subthemes(nested))
    assert documents.groupby("subtheme")["theme"].nunique().max() == 1
    table = subthemes(nested).set_index(["subtheme", "corpus"])
    twin = pd.crosstab(documents["subtheme"], documents["corpus"], normalize="columns").stack()
    np.testing.assert_allclose(table["share"], twin[table.index])
    assert (table["low"] <= table["share"]).all()


def test_what_one_corpus_has_to_itself_is_listed_told_and_bridged(nested):
    music = toy.THEMES["music"].split()
    has = particular_subthemes(nested).query("kind == 'has'")
    assert set(has["corpus"]) == {"North"}
    themes = nested.counts_.documents["theme"].groupby(document_subthemes(nested)["subtheme"]).first()
    assert set(themes.index[themes == "music"]) <= set(has["subtheme"])
    assert any(word in parting_sentence(nested, 0, "North", "West").lower() for word in music)
    assert "subtheme" in {finding.kind for finding in strongest_findings(nested)}
    strays = bridges(nested, "North", "South").query("corpus == 'South'").index[:10]
    assert set(nested.counts_.documents["theme"][strays]) == {"music"}


@pytest.mark.slow
def test_she_names_a_subtheme_and_makes_it_a_topic():
    tab = Tab("topic", fit := toy.fit(n_topics=2), topic=0, part="0.0", within="North").fill(
        "Name of the sub-theme", "<b>Mine"
    )
    assert "&lt;b&gt;Mine" in str(Tab("topic", fit, topic=0).charts()[0])
    assert "<b>Mine" in set(ct.report.all_tables(fit.results())["subthemes"]["label"])
    assert tab.click("Make it a topic").wait_for_jobs().results().labels[2] == "2 · <b>Mine"


@pytest.mark.slow
@pytest.mark.parametrize("size", [100, 1299])
def test_random_corpora_share_their_subthemes(conferences, size):
    model = ct.MTM(10).fit(conferences)
    model.subthemes_ = [[vars(one) for one in subthemes_of(model, topic)] for topic in range(10)]
    dealt = [with_corpora(model, np.where(marked(model, size, seed), "A", "B")) for seed in range(100)]
    assert sum(subthemes(one)["significant"].any() for one in dealt) <= 5
    assert sum(len(particular_subthemes(one)) > 0 for one in dealt) <= 5


def test_another_seed_and_a_repair_leave_the_subthemes_much_the_same(conferences, conference_model):
    def groups(model):
        return document_subthemes(model).eval("100 * topic + subtheme")

    assert ari(groups(conference_model), groups(ct.MTM(10, random_state=1).fit(conferences))) >= 0.8
    assert ari(groups(conference_model), groups(conference_model.split(9))) >= 0.85


def test_a_label_is_a_whole_phrase_written_out_and_no_signature():
    random, filler = np.random.default_rng(0), toy.THEMES["sea"].split()

    def text(phrase):
        before, after = (" ".join(random.choice(filler, 5)) for _ in range(2))
        return f"{before} {phrase} {after}"

    own = [f"{text('Graph Neural Networks (GNNs)')} {text('GNNs')}, {at}. - - - Zed Quill - - -" for at in range(30)]
    counts = ct.prepare(pd.DataFrame({"corpus": "All", "text": own + [text("barley") for _ in range(200)]}))
    assert group_label(ct.MTM(2).fit(counts), np.arange(30)) == "Graph Neural Networks"


@pytest.mark.slow
def test_the_newsgroups_come_back_under_five_topics(real_data):
    posts = pd.read_csv(real_data / "20news.csv.gz").dropna().sample(6000, random_state=0).assign(corpus="All")
    model = ct.MTM(5).fit(ct.prepare(posts))
    found = document_subthemes(model)
    assert nmi(model.counts_.documents["group"][found.index], 100 * found["topic"] + found["subtheme"]) >= 0.55


@pytest.mark.slow
def test_a_topics_picture_is_one_piece_in_which_only_tested_edges_are_strong(conference_model):
    graphs = ct.APM(10, n_terms=400).fit(conference_model.counts_, start=conference_model)
    pictures = [topic_picture(conference_model, graphs, topic) for topic in range(10)]
    for topic, picture in enumerate(pictures):
        assert nx.is_connected(picture)
        for *_, edge in picture.edges(data=True):
            assert graphs.graph(topic).has_edge(*edge["terms"]) or not edge["tested"]
    assert any("social media" in picture or "recommender systems" in picture for picture in pictures)
