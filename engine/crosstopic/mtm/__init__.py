"""Markov topic models."""

from crosstopic.mtm.model import MTM

__all__ = ["MTM"]
