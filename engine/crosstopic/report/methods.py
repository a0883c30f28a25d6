"""How the results were made, in prose that a paper's methods section can start from."""

import platform
from collections.abc import Sequence
from importlib.metadata import version

import pandas as pd

import crosstopic
from crosstopic.analysis import pairs
from crosstopic.analysis.corpora import describe_units, language_summary, sample_sentence
from crosstopic.analysis.effects import effects_of
from crosstopic.analysis.time.timeline import time_sentence
from crosstopic.errors import CrosstopicError, counted
from crosstopic.evaluation.options import MODEL_NAMES
from crosstopic.models.ranking import RELEVANCE
from crosstopic.models.sizes import SHORT_TEXT, has_short_texts
from crosstopic.report.references import cited_in
from crosstopic.report.results import Results

_STARTS = {
    "clusters": " from a consensus of k-means clusterings of the documents",
    "given": " from clusters that we supplied",
    "random": "",
}
_STRUCTURES = {
    "dense": "any two corpora could be linked",
    "chain": "the corpora formed a chain in their natural order",
    "none": "no corpora were linked",
    "learned": "the links between corpora were chosen from the data",
}


def methods_text(results: Results) -> str:
    paragraphs = methods_paragraphs(results)
    return "\n\n".join([*paragraphs, "References\n" + "\n".join(references(paragraphs))]) + "\n"


def methods_paragraphs(results: Results) -> list[str]:
    parts = [
        _data(results) + _model(results),
        _estimation(results),
        _evidence(results),
        _pictures(results),
        _time(results),
        _effects(results),
        _graphs(results),
        _sweep(results),
        [_software()],
    ]
    return [" ".join(sentences) for sentences in parts if sentences]


def references_bibtex(results: Results) -> str:
    """The works that the methods text cites."""
    return "\n".join(work.bibtex() for work in cited_in(methods_paragraphs(results)))


def references(paragraphs: list[str]) -> list[str]:
    return [str(work) for work in cited_in(paragraphs)]


def _data(results: Results) -> list[str]:
    counts, sentences = results.counts, []
    if (collection := results.collection) is not None:
        skipped = f", skipping {len(collection.skipped):,}" if len(collection.skipped) else ""
        sentences.append(f"We read {counted(len(collection.documents) + len(collection.skipped), 'record')}{skipped}.")
    if "options" in counts.preparation:
        sentences += _preparation(results)
    for reason, size in _losses(counts.steps).items():
        sentences.append(f"We left out {counted(size, 'document')} {reason}.")
    sizes = counts.documents["corpus"].value_counts()
    corpora = _listing([f"{name} ({sizes[name]:,})" for name in counts.corpora])
    return [
        *sentences,
        f"The analysis covers {counted(len(counts.documents), 'document')}, "
        f"with {counted(counts.lengths.sum(), 'word')} of {counted(len(counts.vocabulary), 'term')}, "
        f"in {counted(len(sizes), 'corpus', 'corpora')}: {corpora}.",
    ]


def _preparation(results: Results) -> list[str]:
    options = results.counts.preparation["options"]
    removed = ["markup", "publishers' notices", "numbers", f"stop words ({language_summary(results.counts)})"]
    removed += ["academic filler words"] * options["drop_filler"] + ["duplicate documents"] * options["drop_duplicates"]
    limits = [
        f"at least {counted(options['min_count'], 'time')} in at least {counted(options['min_documents'], 'document')}"
    ]
    limits += [f"in at most {options['max_share']:.0%} of documents"] * (options["max_share"] < 1)
    optional = {
        f"We also removed {_listing(options['stop_words'])}.": options["stop_words"],
        f"We kept {_listing(options['keep_words'])} regardless.": options["keep_words"],
        "The singular and plural of a word were counted as one term.": options["merge_plurals"],
        "Frequent pairs of words were counted as one term.": options["phrases"],
    }
    return [
        f"We removed {_listing(removed)}, and kept the terms that occur {_listing(limits)}.",
        *(sentence for sentence, applies in optional.items() if applies),
    ]


def _losses(steps: pd.DataFrame) -> dict[str, int]:
    lost = -steps["documents"].diff().fillna(0).astype(int)
    repeated = int(lost[steps["step"] == "Duplicates"].sum())
    sizes = {"as duplicates": repeated, "in which no term was left": int(lost.sum()) - repeated}
    return {reason: size for reason, size in sizes.items() if size}


def _model(results: Results) -> list[str]:
    model = results.model
    background = f" and {counted(model.n_background, 'background topic')}" if model.n_background else ""
    low, high = model.alpha_.min(), model.alpha_.max()
    alpha = f"α = {low:.3g}" if low == high else f"α {'learned, ' * model.learn_alpha}from {low:.3g} to {high:.3g}"
    if isinstance(model.structure, str):
        field = _STRUCTURES[model.structure]
    else:
        field = f"the linked corpora were {_listing([f'{a} with {b}' for a, b in model.structure.edges]) or 'none'}"
    sentences = [
        f"We fitted a Markov topic model (Wang et al., 2009) with {counted(model.n_topics, 'topic')}{background} "
        f"({alpha}, seed {model.random_state})."
    ]
    if len(model.corpora_) > 1:
        sentences.append(
            "In it the corpora share the topics, and a Gaussian Markov random field ties their wordings of each "
            f"topic together; {field}."
        )
    sentences += _repairs(results)
    sentences.append(f"Terms are ranked by relevance, with λ = {RELEVANCE} (Sievert and Shirley, 2014).")
    if hidden := [str(topic) for topic in range(len(results.labels)) if topic not in results.topics]:
        sentences.append(f"The figures leave out topic{'s' * (len(hidden) > 1)} {_listing(hidden)}.")
    return sentences


def _estimation(results: Results) -> list[str]:
    """A paragraph of its own, which a short paper can leave out."""
    model = results.model
    ending = "The fit converged." if model.converged_ else "The fit was still changing at its limit of rounds."
    has_default_prior = model.method > 1 and model.doc_topic_prior is None and model.estimator == "collapsed"
    low = [f"α is this low because most documents have under {SHORT_TEXT} counted words."]
    return [_estimator(results), *low * (has_default_prior and has_short_texts(results.counts)), ending]


def _repairs(results: Results) -> list[str]:
    model = results.model
    sentences = [
        f"We seeded a topic “{name}” with {_listing(list(words))}." for name, words in (model.seeds or {}).items()
    ]
    if model.repairs_:
        sentences.append(
            f"The number of topics is that after these repairs, in which topics have their numbers of the time: we "
            f"{'; then we '.join(model.repairs_)}. Only the topics that a repair made, and the wordings "
            "of new corpora, were fitted again."
        )
    return sentences


def _estimator(results: Results) -> str:
    start = "pooled latent Dirichlet allocation (LDA; Blei et al., 2003), fitted by CVB0 (Asuncion et al., 2009)"
    start += _STARTS[results.model.start_]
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
    if results.model.method > 1 and len(results.model.corpora_) > 2:
        shift += "the field is shrunk toward the likeness that the distances between corpora support, "
    return (
        f"In place of Wang et al.'s variational EM we used Crosstopic's collapsed estimator, started from {start}. "
        "It departs from theirs in that each term has its own posterior covariance, the shared topic is integrated "
        "out, the field's precision grows with the square root of a term's probability and not in proportion to it, "
        "repeats of a word within a document count for less, "
        f"{shift}and the field's variance is bounded."
    )


def _evidence(results: Results) -> list[str]:
    size, counts = len(results.model.corpora_), results.counts
    sentences = [f"We took {describe_units(counts)} as the independent units of every test, interval and fold."]
    if size > 1:
        sentences += [
            "Topic shares are shares of words, with 95% Wilson intervals from a jackknife over units.",
            "To compare terms, we attributed words to the topics shared by all corpora, scaled down any unit more than "
            "five times the usual length, and divided the deviance of each term's counts by its dispersion over units.",
            "The threshold came from shuffles of the units' corpus labels, at a false discovery rate of 5%.",
            "Distances between corpora leave out each unit's product with itself, so that they do not depend on size "
            "(compare Gentzkow et al., 2019), and were tested against the same shuffles at a family-wise level of 5%.",
        ]
    if size > 2:
        sentences.append(
            "Likeness is the correlation of each topic's posterior covariance, with intervals from a wild bootstrap."
        )
    if pairs.is_ordered(results.model):
        sentences.append("Trends of terms were tested at a false discovery rate of 5% (Benjamini and Hochberg, 1995).")
    sentences += filter(None, [sample_sentence(counts)])
    sentences.append("Intervals and tests take the fitted topics as given.")
    if results.chance is not None:
        sentences.append("A topic's stability is its mean overlap with its counterpart in fits from other seeds.")
    return sentences


def _pictures(results: Results) -> list[str]:
    network = (
        "Two topics are linked if the products of their shares, summed over documents, are at least 1.25 times what "
        "independent topics would give within each corpus, at a family-wise level of 5%."
    )
    layout = "The map is a t-SNE (van der Maaten and Hinton, 2008) of the roots of the documents' topic weights."
    return [layout, *[network] * (len(results.labels) > 3)]


def _time(results: Results) -> list[str]:
    if (period := results._period) is None:
        return []
    sentences = [
        time_sentence(results.model, period),
        "A change compares the last third of a corpus's periods with the first, with errors clustered by unit (Bell "
        "and McCaffrey, 2002). A corpus took a topic or phrase up when a fitted S-curve was half-way up, with "
        "intervals from a Bayesian bootstrap over units; we claim an order only where these do not overlap.",
        "Changes in shares and in distances were each tested at a false discovery rate of 2.5% (Benjamini and "
        "Hochberg, 1995).",
    ]
    if results.time.phrase:
        sentence = "We counted “{}” as its words in order." if results._has_phrase else "“{}” could not be counted."
        sentences.append(sentence.format(results.time.phrase))
    return sentences


def _effects(results: Results) -> list[str]:
    if not (options := results.effects).covariates:
        return []
    try:
        notes = effects_of(results.model, options).attrs["notes"]
    except CrosstopicError as error:
        return [f"The chosen effects could not be estimated: {error}"]
    terms = [f"a cubic spline of {name}" if name in options.smooth else name for name in options.covariates]
    terms += [f"the interaction of {first} with {second}" for first, second in options.interactions]
    return [
        f"We regressed each topic's share of a document on {_listing(terms)} by least squares, with errors clustered "
        "by unit (Bell and McCaffrey, 2002). Effects are averages over the documents, tested together at a false "
        "discovery rate of 5% (Benjamini and Hochberg, 1995).",
        *notes,
    ]


def _graphs(results: Results) -> list[str]:
    if (graphs := results.graphs) is None:
        return []
    sentences = [
        f"Word graphs come from an admixture of Poisson Markov random fields (Inouye et al., 2014) over "
        f"{counted(len(graphs.terms_), 'frequent term')}, started from the topics above and fitted by proximal Newton "
        f"steps in place of proximal gradient, with an L1 penalty of {graphs.penalty_:.3g} on the edges."
    ]
    if graphs.objective == "published":
        sentences.append(f"The objective is the published one (β = {graphs.pseudo_counts:g}).")
    else:
        length = "a term accounts for document length, " * graphs.adjust_length
        sentences.append(
            "We depart from the published objective: a prior holds each document's weights near those topics, counts "
            f"are capped at 3 and enter as logarithms, {length}the intercepts have a ridge penalty, "
            "and the L1 penalty is standardised for each edge."
        )
    return [*sentences, "An edge is shown only if it also passes a test of co-occurrence within its topic."]


def _sweep(results: Results) -> list[str]:
    if (points := results.sweep) is None:
        return []
    models = _listing([MODEL_NAMES[name].replace("Pooled", "pooled") for name in points["model"].unique()])
    numbers = _listing([str(k) for k in sorted(set(points["n_topics"]))])
    sentences = [
        f"We compared {models} at {numbers} topics by {points['fold'].nunique()}-fold cross-validation, stratified by "
        "corpus, with the same folds and vocabulary for all."
    ]
    options = points.attrs
    if options.get("measure") == "bound":
        sentences.append("Perplexity is from the variational lower bound on each held-out document.")
    elif options.get("measure") == "completion":
        sentences.append("Perplexity is that of a random half of each held-out document, given the other half.")
    if "structure" in options and "alpha" in options:
        field = _STRUCTURES.get(options["structure"], "the listed corpora were linked")
        sentences.append(
            f"These fits used the {options['estimator']} estimator with α = {options['alpha']:g}; {field}."
        )
    elif "estimator" in options:
        sentences.append(f"These fits used the {options['estimator']} estimator with its default priors.")
    if "umass" in points:
        sentences.append(
            "NPMI, UMass coherence (Mimno et al., 2011) and exclusivity are over each topic's top 10 terms."
        )
    return sentences


def _software() -> str:
    libraries = _listing([f"{name} {version(name)}" for name in ("NumPy", "SciPy", "pandas", "Numba")])
    return f"We used Crosstopic {crosstopic.__version__} on Python {platform.python_version()}, with {libraries}."


def _listing(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
