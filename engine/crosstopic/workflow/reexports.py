"""What the app needs of the layers below the workflow, so that it depends on none of their modules."""

from crosstopic.data.bundle import replacing
from crosstopic.data.ordering import corpus_order
from crosstopic.data.settings import Setting
from crosstopic.download import VENUES, download
from crosstopic.download.coverage import coverage, coverage_warning
from crosstopic.evaluation.options import parse_topic_numbers
from crosstopic.models.mtm.options import ModelOptions
from crosstopic.readers import ReadOptions, Source, gather
from crosstopic.readers.columns import NoText
from crosstopic.readers.decoding import ENCODINGS
from crosstopic.readers.frames import chosen_columns, column_names
from crosstopic.readers.grouping import propose_merges
from crosstopic.runtime.progress import Progress, stages
from crosstopic.runtime.tasks import connect
from crosstopic.samples import SAMPLES, bundled
from crosstopic.store import Project, Store
from crosstopic.store.home import MB
from crosstopic.store.project import NAME_LENGTH
from crosstopic.text.documents import TooManyCorpora

__all__ = [
    "ENCODINGS",
    "MB",
    "NAME_LENGTH",
    "SAMPLES",
    "VENUES",
    "ModelOptions",
    "NoText",
    "Progress",
    "Project",
    "ReadOptions",
    "Setting",
    "Source",
    "Store",
    "TooManyCorpora",
    "bundled",
    "chosen_columns",
    "column_names",
    "connect",
    "corpus_order",
    "coverage",
    "coverage_warning",
    "download",
    "gather",
    "parse_topic_numbers",
    "propose_merges",
    "replacing",
    "stages",
]
