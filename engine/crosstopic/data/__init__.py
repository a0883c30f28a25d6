"""The records that everything passes around, their order, and the one format in which they are stored."""
