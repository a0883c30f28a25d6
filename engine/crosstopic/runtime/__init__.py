"""How work is run: progress, threads, memory, and tasks on any executor or a Dask cluster."""
