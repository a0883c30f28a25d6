"""How alike the corpora's wordings are, and how far apart."""
