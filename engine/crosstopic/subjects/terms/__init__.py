"""The terms in which corpora word a topic, and those that set them apart."""
