from .catalogue import all_exhibits as all_exhibits, exhibits_at as exhibits_at
from .catalogue.corpora import has_wordings as has_wordings
from .folder import check_folder as check_folder, write_files as write_files
from .full_text import shared_columns as shared_columns
from .guide import evidence as evidence, opening as opening, tour as tour
from .html import html_report as html_report
from .latex import latex_tables as latex_tables
from .methods import methods_text as methods_text, references_bibtex as references_bibtex
from .outputs import (
    sweep_files as sweep_files,
    table_files as table_files,
    write_outputs as write_outputs,
    zip_bytes as zip_bytes,
)
from .results import Results as Results
from .spreadsheets import csv_bytes as csv_bytes, workbook_bytes as workbook_bytes
from .tables import all_tables as all_tables
from .views import Exhibit as Exhibit, Subject as Subject
