"""The parts of a topic, and which corpora take them up."""
