"""What was read, what was left out, and which words count."""
