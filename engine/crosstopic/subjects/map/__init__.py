"""The map of the documents."""
