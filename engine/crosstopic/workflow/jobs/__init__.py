"""Work in other processes and threads, so that pages stay responsive and a fit outlives the tab that began it."""

from crosstopic.workflow.jobs.downloads import DownloadJob
from crosstopic.workflow.jobs.errands import Errands
from crosstopic.workflow.jobs.queue import Job, JobQueue

__all__ = ["DownloadJob", "Errands", "Job", "JobQueue"]
