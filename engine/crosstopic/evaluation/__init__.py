"""How good a model is: held-out perplexity, coherence, and sweeps over the number of topics."""
