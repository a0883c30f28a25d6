"""Everything that a study can be taken away as. The Export page's ZIP and `crosstopic fit` both write this."""

from collections.abc import Callable

from crosstopic.report import all_tables, html_report, latex_tables, table_files, workbook_bytes, zip_bytes
from crosstopic.report.folder import Content
from crosstopic.report.outputs import output_files
from crosstopic.report.results import Results
from crosstopic.runtime.progress import Progress
from crosstopic.workflow.project_file import SUFFIX, export_project
from crosstopic.workflow.steps import OPTIONAL_STEPS
from crosstopic.workflow.study import Study


def study_files(
    study: Study, results: Results, with_text: bool, progress: Progress | None = None, figures: bool = True
) -> dict[str, Content]:
    """Relative path -> content: the report, tables and figures, the settings file and the project file.

    A project file holds the documents several times over, so a huge collection gets none.
    """
    steps = ["fit", *(step for step in OPTIONAL_STEPS if getattr(results, step) is not None)]
    files = output_files(results, with_text, progress, figures) | {"settings.json": study.settings.to_json().encode()}
    return files if results._is_huge else files | {f"project{SUFFIX}": export_project(study, with_text, steps)}


def export_file(
    study: Study, kind: str, with_text: bool, progress: Progress | None = None, results: Results | None = None
) -> bytes:
    """One of the Export page's downloads. `results` saves loading them."""
    shown = results or study.results()
    makers: dict[str, Callable[[], bytes]] = {
        "report": lambda: html_report(shown, with_text).encode(),
        "workbook": lambda: workbook_bytes(all_tables(shown, with_text)),
        "tables": lambda: zip_bytes(table_files(all_tables(shown, with_text))),
        "latex": lambda: latex_tables(shown).encode(),
        "project": lambda: export_project(study, with_text),
        "everything": lambda: zip_bytes(study_files(study, shown, with_text, progress)),
    }
    return makers[kind]()
