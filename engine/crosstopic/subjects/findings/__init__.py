"""The strongest results of a fit, in sentences."""
