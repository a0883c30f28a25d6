"""The topics and how they were fitted, in the tables and the methods text."""

from pathlib import PurePath

import numpy as np

from crosstopic.errors import counted, listing
from crosstopic.models.mtm.options import STRUCTURE_CLAUSES
from crosstopic.models.neighbours import MOST_WORTH, NEIGHBOURS, has_neighbours
from crosstopic.models.sizes import SHORT_TEXT
from crosstopic.models.topic_model import DEFAULT_ALPHA, RELEVANCE, software
from crosstopic.stats.clusters import sampled_rows
from crosstopic.subjects.results import Results
from crosstopic.subjects.section import NEW_PARAGRAPH, Section
from crosstopic.subjects.topics.tables import document_topics, topic_table
from crosstopic.text.meaning import MODEL

_FEW_WORDS = 30  # as in models/lda/clusters.py, which a test holds it to
_STARTS = {
    "clusters": " from a consensus of k-means clusterings of the documents",
    "given": " from clusters that we supplied",
    "outline": " from the leading terms of an earlier fit whose other results were lost",
    "random": "",
}


def _model(results: Results) -> list[str]:
    model = results.model
    background = f" and {counted(model.n_background, 'background topic')}" if model.n_background else ""
    low, high = model.alpha_.min(), model.alpha_.max()
    alpha = f"α = {low:.3g}" if low == high else f"α {'learned, ' * model.learn_alpha}from {low:.3g} to {high:.3g}"
    if isinstance(model.structure, str):
        field = STRUCTURE_CLAUSES[model.structure]
    else:
        field = f"the linked corpora were {listing([f'{a} with {b}' for a, b in model.structure.edges]) or 'none'}"
    sentences = [
        f"We fitted a Markov topic model (Wang et al., 2009) with {counted(model.n_topics, 'topic')}{background} "
        f"({alpha}, seed {model.random_state})."
    ]
    if len(model.corpora_) > 1:
        sentences.append(
            "In it the corpora share the topics, and a Gaussian Markov random field ties their wordings of each "
            f"topic together; {field}."
        )
    if (name := model.counts_.preparation.get(MODEL)) or has_neighbours(model.counts_):
        source = f"the sentence model {PurePath(name).name}" if name else "vectors that we supplied"
        sentences.append(
            f"Each document's prior also held the mean topic proportions of its {NEIGHBOURS} nearest neighbours, worth "
            f"twice the median length or at most {MOST_WORTH:g} words. They were found without the corpus labels, "
            f"by {source} together with latent semantic analysis."
        )
    sentences += _repairs(results)
    sentences.append(f"Terms are ranked by relevance, with λ = {RELEVANCE} (Sievert and Shirley, 2014).")
    if hidden := [str(topic) for topic in range(len(results.labels)) if topic not in results.topics]:
        sentences.append(f"The figures leave out topic{'s' * (len(hidden) > 1)} {listing(hidden)}.")
    return sentences


def _estimation(results: Results) -> list[str]:
    """A paragraph of its own, which a short paper can leave out."""
    model = results.model
    ending = "The fit converged." if model.converged_ else "The fit was still changing at its limit of rounds."
    is_short = model.doc_topic_prior is None and float(model.alpha_.max()) < DEFAULT_ALPHA["collapsed"]
    low = [f"α is this low because most documents have under {SHORT_TEXT} counted words."]
    return [_estimator(results), *low * is_short, ending]


def _repairs(results: Results) -> list[str]:
    model = results.model
    sentences = [
        f"We seeded a topic “{name}” with {listing(list(words))}." for name, words in (model.seeds or {}).items()
    ]
    if model.repairs_:
        sentences.append(
            f"The final topics result from these steps, each with the topic numbers from just before it: we "
            f"{'; then we '.join(model.repairs_)}. No step searched for the other topics afresh: each estimated "
            "only the topics that it made, the weights of new documents and terms, and the corpora's wordings."
        )
    return sentences


def _clustered_by(results: Results) -> str:
    """Empty if another release did the clustering, or a later step may have changed the documents."""
    model = results.model
    if model.start_ != "clusters" or model.software_ != software() or model.repairs_:
        return ""
    if np.median(results.counts.lengths[sampled_rows(results.counts.matrix)]) < _FEW_WORDS:
        return ", which for these short texts were spectral clusterings of the graph of documents and terms"
    return " after latent semantic analysis"


def _estimator(results: Results) -> str:
    start = "pooled latent Dirichlet allocation (LDA; Blei et al., 2003), fitted by CVB0 (Asuncion et al., 2009)"
    start += _STARTS[results.model.start_] + _clustered_by(results)
    if results.model.estimator == "variational":
        return (
            f"We used Wang et al.'s variational EM{'' if results.model.scale_precision else ' with g = 1'}, started "
            f"from {start}. We depart from their paper in mending misprints in its equations 7, 10 and 11, and in "
            "taking Newton steps in place of L-BFGS."
        )
    if len(results.model.corpora_) == 1:
        return f"With one corpus there is no field. We used Crosstopic's collapsed estimator, started from {start}."
    dense = isinstance(results.model.structure, str) and results.model.structure == "dense"
    shift = "the shift common to all corpora is fixed so that unrelated corpora correlate at 0, " * dense
    if results.model.field_prior_ == "likeness" and len(results.model.corpora_) > 2:
        shift += "the field is shrunk toward the likeness that the distances between corpora support, "
    return (
        f"In place of Wang et al.'s variational EM we used Crosstopic's collapsed estimator, started from {start}. "
        "It departs from theirs in that each term has its own posterior covariance, the shared topic is integrated "
        "out, the field's precision grows with the square root of a term's probability and not in proportion to it, "
        "repeats of a word within a document count for less, "
        f"{shift}and the field's variance is bounded."
    )


SECTION = Section(
    20,
    tables=lambda results, text: {"topics": topic_table(results), "document_topics": document_topics(results, text)},
    methods=lambda results: [*_model(results), NEW_PARAGRAPH, *_estimation(results)],
)
