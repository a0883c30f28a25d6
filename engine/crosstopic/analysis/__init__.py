"""Fitted model -> tables."""
