"""The words that depend on each other within a topic."""
