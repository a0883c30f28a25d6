from .curves import (
    corpus_perplexity_curves as corpus_perplexity_curves,
    perplexity_curves as perplexity_curves,
    quality_curves as quality_curves,
)
from .distances import (
    corpus_distances as corpus_distances,
    distances_by_topic as distances_by_topic,
    wording_distances as wording_distances,
)
from .effects import covariate_effects as covariate_effects
from .map import COLOURINGS as COLOURINGS, document_map as document_map
from .nearing import convergence as convergence, convergence_parts as convergence_parts
from .network import topic_network as topic_network
from .pairs import (
    corpus_graph as corpus_graph,
    correlation_heatmap as correlation_heatmap,
)
from .shares import (
    share_intervals as share_intervals,
    shares_over_time as shares_over_time,
    topic_shares as topic_shares,
)
from .static.files import save_figure as save_figure, shown_text as shown_text
from .static.look import WIDTHS as WIDTHS, Look as Look
from .static.style import font_warning as font_warning
from .terms import compare_corpora as compare_corpora, distinctive_terms as distinctive_terms
from .theme import corpus_colours as corpus_colours, short_names as short_names, topic_colour as topic_colour
from .time import first_movers as first_movers, term_timeline as term_timeline, topic_timelines as topic_timelines
from .trends import term_trends as term_trends
from .word_graph import topic_graph as topic_graph
