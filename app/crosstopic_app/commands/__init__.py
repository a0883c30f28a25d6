"""One module for each command, with `add_arguments` and `run`. They import the engine late, so --help is quick."""
