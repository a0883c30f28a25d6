"""A corpus's name decides its place in lists, and nothing else."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import crosstopic as ct
from crosstopic import analysis
from crosstopic.subjects.history import setting_changes
from crosstopic.subjects.settings import Settings

NAMES = {"CIKM": "f", "ICML": "e", "KDD": "a", "NIPS": "c", "SIGIR": "d", "WWW": "b"}


def tables_of(model):
    topics = range(model.n_topics)
    pairs = [analysis.corpus_distances(model, kind=kind).assign(of=kind) for kind in ("wording", "use", "total")]
    pairs += [analysis.corpus_distances(model, topic).assign(of=str(topic)) for topic in topics]
    terms = pd.concat([model.distinctive_terms(topic).assign(topic=topic) for topic in topics])
    return [pd.concat(pairs), terms, analysis.topic_shares(model), analysis.subthemes(model)]


def in_one_order(table):
    table = table.replace(dict.fromkeys(["corpus", "first", "second"], NAMES))
    if "first" in table:
        table[["first", "second"]] = np.sort(table[["first", "second"]].to_numpy(object), axis=1)
    keys = [name for name in ("of", "first", "second", "corpus", "topic", "subtheme", "term") if name in table]
    return table.sort_values(keys, ignore_index=True)


@pytest.mark.parametrize("has_authors", [False, True])
def test_renaming_the_corpora_changes_no_number_and_no_verdict(conferences, has_authors):
    counts = conferences.take(np.arange(0, len(conferences.lengths), 2))
    if has_authors:  # who write for several corpora
        authors = np.random.default_rng(0).integers(500, size=len(counts.lengths)).astype(str)
        counts = replace(counts, documents=counts.documents.assign(author=authors), unit="author")
    model = ct.MTM(4).fit(counts)
    renamed = ct.MTM(4).fit(counts.relabel(counts.documents["corpus"].map(NAMES)), start=model)
    assert tables_of(model)[0]["significant"].sum() > 20
    for before, after in zip(tables_of(model), tables_of(renamed), strict=True):
        pd.testing.assert_frame_equal(in_one_order(before), in_one_order(after), rtol=1e-3, atol=1e-4)


def test_a_rename_is_told_as_one():
    old, new = (Settings().changed(read={"rename": [pair]}) for pair in (("a", "b"), ("NIPS", "NeurIPS")))
    assert setting_changes(Settings(), new) == ["Renamed corpora: NIPS to NeurIPS"]
    assert setting_changes(old, new) == ["Renamed corpora: NIPS to NeurIPS and no longer a to b"]
