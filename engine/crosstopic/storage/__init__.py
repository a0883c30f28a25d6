"""How things are written to disk and read back, and how earlier formats become today's."""
