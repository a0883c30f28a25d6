"""A word graph as a file for Gephi, Cytoscape or igraph. The same graph always gives the same bytes."""

import io
import re

import networkx as nx

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def graphml(graph: nx.Graph) -> bytes:
    file = io.BytesIO()
    nx.write_graphml_xml(_exportable(graph), file, named_key_ids=True)
    return file.getvalue()


def gexf(graph: nx.Graph) -> bytes:
    file = io.BytesIO()
    nx.write_gexf(_exportable(graph), file)
    return re.sub(rb' lastmodifieddate="[^"]*"', b"", file.getvalue(), count=1)


def _exportable(graph: nx.Graph) -> nx.Graph:
    """A copy whose terms XML can hold, each with the `label` that Gephi shows."""
    copy = nx.relabel_nodes(graph, lambda term: _NOT_XML.sub(lambda match: ascii(match[0])[1:-1], term))
    nx.set_node_attributes(copy, {term: term for term in copy}, "label")
    return copy
