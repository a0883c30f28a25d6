from .chance import STABLE as STABLE, Chance as Chance
from .corpora import (
    cautions as cautions,
    corpus_table as corpus_table,
    crowded_corpus_column as crowded_corpus_column,
    dropped_table as dropped_table,
    first_documents as first_documents,
    grouping_columns as grouping_columns,
    has_units as has_units,
    headline as headline,
    language_summary as language_summary,
    proposed_unit as proposed_unit,
    steps_table as steps_table,
    unit_sentence as unit_sentence,
    vocabulary_table as vocabulary_table,
)
from .covariates import usable_columns as usable_columns
from .distances import corpus_distances as corpus_distances
from .documents import (
    Document as Document,
    Narrowing as Narrowing,
    describe_document as describe_document,
    find_terms as find_terms,
    matching_documents as matching_documents,
    nearest_matches as nearest_matches,
    term_topics as term_topics,
)
from .effect_options import EffectOptions as EffectOptions
from .effects import (
    covariate_effects as covariate_effects,
    documents_by_side as documents_by_side,
    effects_of as effects_of,
)
from .findings import NO_FINDINGS as NO_FINDINGS, Finding as Finding, strongest_findings as strongest_findings
from .labels import is_background as is_background, key_terms as key_terms, topic_labels as topic_labels
from .map import describe_selection as describe_selection, document_map as document_map
from .network import topic_network as topic_network
from .pairs import (
    corpus_correlations as corpus_correlations,
    corpus_words as corpus_words,
    describe_pair as describe_pair,
    farthest_pair as farthest_pair,
)
from .placement import describe_nearest as describe_nearest, place_text as place_text
from .proposal import proposed_topics as proposed_topics
from .quality import Mark as Mark, quality_marks as quality_marks
from .search import search_parts as search_parts
from .shares import topic_shares as topic_shares, topic_summary as topic_summary
from .sweeps import (
    against_lda as against_lda,
    perplexity_table as perplexity_table,
    suggest_topics as suggest_topics,
    sweep_summaries as sweep_summaries,
    verdicts as verdicts,
)
from .terms import (
    RELEVANCE as RELEVANCE,
    leading_terms as leading_terms,
    pair_terms as pair_terms,
    ranked_terms as ranked_terms,
)
from .time.changes import rising_topics as rising_topics, topic_changes as topic_changes
from .time.convergence import (
    comparable_pairs as comparable_pairs,
    convergence as convergence,
    convergence_parts as convergence_parts,
    describe_convergence as describe_convergence,
)
from .time.first_movers import describe_order as describe_order, first_movers as first_movers
from .time.options import LONGEST_PHRASE as LONGEST_PHRASE, TimeOptions as TimeOptions
from .time.phrases import check_time as check_time, term_timeline as term_timeline
from .time.timeline import (
    period_choices as period_choices,
    time_sentence as time_sentence,
    undated_documents as undated_documents,
    usable_periods as usable_periods,
)
from .word_graph import (
    MAX_EDGES as MAX_EDGES,
    best_edge as best_edge,
    corpus_support as corpus_support,
    default_edge_count as default_edge_count,
    edge_table as edge_table,
    empty_reason as empty_reason,
    linked_terms as linked_terms,
    neighbours as neighbours,
    supporting_documents as supporting_documents,
)
from .word_graph_files import gexf as gexf, graphml as graphml
