"""Markov topic models."""
