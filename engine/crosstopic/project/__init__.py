"""What the app keeps: projects with their uploads and fits, the cache of drafts, and the jobs that fill them."""
