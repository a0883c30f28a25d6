"""Results as files: tables, figures and a report."""
