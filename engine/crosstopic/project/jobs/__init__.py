"""Work in other processes and threads, so that pages stay responsive and a fit outlives the tab that began it."""
