"""A program written for the first release, in each of the ways that its manual allowed. It must never be edited."""

from pathlib import Path

import crosstopic as ct
from crosstopic import figures, report

collection = ct.read(sorted(Path("sample_data").glob("*.csv"))[:3], "abstract", "conference")
counts = ct.prepare(collection, stop_words=["example"], min_count=5)
copy = ct.Counts(counts.matrix, counts.vocabulary, counts.documents, counts.dropped, counts.steps, counts.preparation)
bare = ct.Counts.from_matrix(counts.matrix, counts.vocabulary, counts.documents["corpus"])

lda = ct.LDA(3, False, 0).fit(counts=counts)
mtm = ct.MTM(3, "collapsed", "dense", 0, 0, 1).fit(copy, lda, progress=lambda fraction, stage: None)
assert (mtm.topic_terms_ == ct.MTM(3).fit(counts=bare, start=lda).topic_terms_).all()
other = ct.MTM(3).fit(counts, ct.LDA(3, random_state=1).fit(counts))
assert (mtm.doc_topics_ != other.doc_topics_).any()  # so a start in second place is really used
apm = ct.APM(3, 40).fit(counts, mtm)
assert mtm.transform(counts=counts).shape == apm.transform(counts=counts).shape == (360, 3)
assert apm.score(counts=counts) < 0
assert list(mtm.distinctive_terms(0))[:6] == ["corpus", "term", "log_ratio", "low", "high", "significant"]
assert repr(ct.MTM().set_params(n_topics=4)) == "MTM(n_topics=4)"
for mistake in (lambda: ct.MTM().set_params(topics=4), lambda: ct.MTM().top_terms(0), lambda: ct.MTM().fit("text")):
    try:
        mistake()
    except ct.CrosstopicError:
        continue
    raise AssertionError("no error")

mtm.save("model.zip")
mtm = ct.MTM.load(path="model.zip")
curve = ct.perplexity_curve(counts, [2, 3], 2, models=["mtm", "lda"], estimator="collapsed", coherence=True)
figures.save_figure(figures.correlation_heatmap(mtm, 0, "field", None), "heatmap.svg")
figures.wording_distances(ct.MTM(3).fit(counts.take(counts.corpus_index < 2)), None, None, None)
written = report.write_outputs(report.Results(mtm, apm, curve, None, {0: "Mine"}), "results", False, None, False)
tables = {"topics", "topic_shares", "top_terms", "distinctive_terms", "correlations", "field_correlations"}
assert tables <= {path.stem for path in written}
