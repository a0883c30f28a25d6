"""Read, prepare, fit: the one path that the app, its workers and the command line all take, through the store."""

from crosstopic.workflow.notes import TopicNote
from crosstopic.workflow.project_file import export_project, import_project
from crosstopic.workflow.settings import ModelOptions, Settings
from crosstopic.workflow.study import Study

__all__ = ["ModelOptions", "Settings", "Study", "TopicNote", "export_project", "import_project"]
