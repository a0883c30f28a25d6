"""The samples give the answers that they promise."""

import numpy as np
from scipy.stats import spearmanr

import crosstopic as ct
from crosstopic.data.ordering import natural_order
from crosstopic.readers import read_sources
from crosstopic.samples import SAMPLES, bundled
from synthetic_sample import THEMES, synthetic_conferences


def fitted(key):
    counts = ct.prepare(read_sources(SAMPLES[key].sources()))
    return ct.MTM(n_topics=SAMPLES[key].n_topics, n_jobs=1).fit(counts)


def test_the_shipped_files_are_what_the_generator_writes():
    assert SAMPLES["conferences"].sources() == synthetic_conferences()
    assert ct.read(bundled("sample_data")).documents["corpus"].value_counts().tolist() == [120] * 6


def test_the_synthetic_themes_and_their_camps_are_recovered():
    model = fitted("conferences")
    for theme in THEMES.values():
        core = [model.vocabulary_.index(word) for word in theme.core.split()]
        topic = int(model.shared_terms_[:, core].sum(axis=1).argmax())
        assert model.shared_terms_[topic, core].sum() > 0.55
        correlation, (one, other) = model.correlation(topic), map(list, theme.camps)
        within = min(correlation.loc[camp, camp].min(axis=None) for camp in (one, other))
        assert within > correlation.loc[one, other].max(axis=None)


def test_the_demo_has_presidents_in_order_and_only_their_own_words(demo):
    assert natural_order(demo.corpora_) == list(demo.corpora_)
    assert [name.split(" 1")[0].split(" 2")[0] for name in demo.corpora_][:4] == [
        "Reagan",
        "G. H. W. Bush",
        "Clinton",
        "G. W. Bush",
    ]
    assert not demo.counts_.documents["text"].str.contains(r"\[|Audience members?\.|^The President\. ").any()
    for topic in range(10):
        terms = set(demo.top_terms(topic, 20).to_numpy().ravel())
        assert not terms & {"applause", "laughter", "propose", "tonight"}
        # AIDS is no plural of aid, and lives is the plural of life, not of live.
        assert terms & {term + "s" for term in terms} <= {"aids", "lives"}


def test_presidents_close_in_time_are_alike_in_wording(demo):
    first, second = np.triu_indices(len(demo.corpora_), 1)
    assert spearmanr(second - first, demo.correlation().to_numpy()[first, second], nan_policy="omit").statistic < -0.5
