"""A folder for each subject, with its options, tables, figures, and the `section.py` that puts them in the report.

Beside the folders are what all subjects share: the `Settings`, the `Results` and the form of a `Section`.
"""
