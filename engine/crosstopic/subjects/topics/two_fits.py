"""What became of one fit's topics and findings in another."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from crosstopic.models.mtm.model import MTM
from crosstopic.subjects.findings.strongest import Finding, strongest_findings
from crosstopic.subjects.topics.labels import CLEAR_MATCH, topic_labels, topic_overlap

_LEAST_PART = 0.4  # overlap of a topic with one that it is a part of


def compare_fits(
    first: MTM, second: MTM, first_labels: Sequence[str] | None = None, second_labels: Sequence[str] | None = None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The topics (first, fate, second, overlap) and the strongest findings (fate, finding).

    A topic stayed, changed, split, merged, went or came. A finding stayed, went or came.
    """
    before, after = first_labels or topic_labels(first), second_labels or topic_labels(second)
    overlap = topic_overlap(first.shared_terms_, first.vocabulary_, second.shared_terms_, second.vocabulary_)
    linked = (overlap >= _LEAST_PART) & ((overlap == overlap.max(axis=0)) | (overlap.max(axis=1) == overlap.T).T)
    topics = []
    for topic, heirs in enumerate(map(np.flatnonzero, linked)):
        best = overlap[topic].max()
        fate = (
            "went" if not len(heirs) else "split" if len(heirs) > 1 else "stayed" if best >= CLEAR_MATCH else "changed"
        )
        fate = "merged" if len(heirs) == 1 and linked[:, heirs[0]].sum() > 1 else fate
        topics.append((before[topic], fate, "; ".join(after[heir] for heir in heirs.tolist()), best))
    topics += [("", "came", after[new], overlap[:, new].max()) for new in np.flatnonzero(~linked.any(axis=0)).tolist()]

    def is_same(old: Finding, new: Finding) -> bool:
        on_one_topic = old.topic == new.topic if None in (old.topic, new.topic) else linked[old.topic, new.topic]
        return (old.kind, old.corpora) == (new.kind, new.corpora) and bool(on_one_topic)

    old, new = strongest_findings(first, before), strongest_findings(second, after)
    findings = [("stayed" if any(is_same(one, found) for one in old) else "came", found.sentence) for found in new]
    findings += [("went", found.sentence) for found in old if not any(is_same(found, one) for one in new)]
    return (
        pd.DataFrame(topics, columns=["first", "fate", "second", "overlap"]),
        pd.DataFrame(findings, columns=["fate", "finding"]),
    )
