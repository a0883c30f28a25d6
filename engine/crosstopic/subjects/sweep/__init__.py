"""Which number of topics to choose."""
