"""Plotly figures as SVG and PNG, drawn by matplotlib."""
