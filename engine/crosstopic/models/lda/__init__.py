"""LDA: the baselines, and the start of the other models."""
