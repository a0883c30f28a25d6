"""The documents behind a number, and where a new text belongs."""
