"""What all figures share: the theme, lines over time, the layout of graphs, and the static renderer."""
