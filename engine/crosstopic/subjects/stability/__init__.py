"""Whether the topics come back from other seeds."""
