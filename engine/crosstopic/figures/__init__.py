"""Fitted model -> Plotly figures."""
