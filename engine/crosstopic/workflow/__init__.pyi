from .draft import (
    add_files as add_files,
    change_settings as change_settings,
    named_apart as named_apart,
    remove_file as remove_file,
)
from .fits import (
    ListedFit as ListedFit,
    changes_since as changes_since,
    describe_model as describe_model,
    fit_in_hand as fit_in_hand,
    fitted_again as fitted_again,
    listed_fits as listed_fits,
    newer_methods as newer_methods,
)
from .forecasts import (
    finished_points as finished_points,
    fit_cost as fit_cost,
    graphs_cost as graphs_cost,
    last_sweep as last_sweep,
    sweep_seconds as sweep_seconds,
)
from .housekeeping import (
    delete_fit as delete_fit,
    delete_project as delete_project,
    files_only_in as files_only_in,
    find_project as find_project,
    keep_house as keep_house,
)
from .jobs import DownloadJob as DownloadJob, Errands as Errands, Job as Job, JobQueue as JobQueue
from .notes import (
    TopicNote as TopicNote,
    edit_fit as edit_fit,
    fit_notice as fit_notice,
    return_to_fit as return_to_fit,
)
from .outputs import export_file as export_file, study_files as study_files
from .project_file import SUFFIX as SUFFIX, export_project as export_project, import_project as import_project
from .reexports import (
    ENCODINGS as ENCODINGS,
    MB as MB,
    NAME_LENGTH as NAME_LENGTH,
    SAMPLES as SAMPLES,
    VENUES as VENUES,
    ModelOptions as ModelOptions,
    NoText as NoText,
    Progress as Progress,
    Project as Project,
    ReadOptions as ReadOptions,
    Setting as Setting,
    Source as Source,
    Store as Store,
    TooManyCorpora as TooManyCorpora,
    bundled as bundled,
    chosen_columns as chosen_columns,
    column_names as column_names,
    connect as connect,
    corpus_order as corpus_order,
    coverage as coverage,
    coverage_warning as coverage_warning,
    download as download,
    gather as gather,
    parse_topic_numbers as parse_topic_numbers,
    propose_merges as propose_merges,
    replacing as replacing,
    stages as stages,
)
from .settings import Repair as Repair, Settings as Settings
from .steps import OPTIONAL_STEPS as OPTIONAL_STEPS, STEPS as STEPS
from .study import EXPORTED_STEPS as EXPORTED_STEPS, Study as Study
