"""LDA, and the document steps that MTM shares with it."""

from crosstopic.lda.model import LDA

__all__ = ["LDA"]
