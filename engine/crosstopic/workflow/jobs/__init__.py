"""Steps of a study in worker processes, so that pages stay responsive and a fit outlives the tab that began it."""

from crosstopic.workflow.jobs.queue import Job, JobQueue

__all__ = ["Job", "JobQueue"]
