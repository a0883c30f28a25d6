"""How topics depend on the documents' other columns."""
