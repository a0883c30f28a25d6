"""Everything that a study can be taken away as. The Export page's ZIP and `crosstopic fit` both write this."""

from crosstopic.report.outputs import output_files
from crosstopic.report.results import Results
from crosstopic.runtime.progress import Progress
from crosstopic.workflow.project_file import SUFFIX, export_project
from crosstopic.workflow.steps import OPTIONAL_STEPS
from crosstopic.workflow.study import Study


def study_files(
    study: Study, results: Results, with_text: bool, progress: Progress | None = None, figures: bool = True
) -> dict[str, bytes]:
    """Relative path -> content: the report, tables and figures, the settings file and the project file.

    A project file holds the documents several times over, so a huge collection gets none.
    """
    steps = ["fit", *(step for step in OPTIONAL_STEPS if getattr(results, step) is not None)]
    files = output_files(results, with_text, progress, figures) | {"settings.json": study.settings.to_json().encode()}
    return files if results._is_huge else files | {f"project{SUFFIX}": export_project(study, with_text, steps)}
