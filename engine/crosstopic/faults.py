"""One sentence for any exception, so that no traceback reaches a user."""

import logging

from crosstopic.errors import CrosstopicError


def explain(error: Exception) -> str:
    """What to tell the user. A fault of our own also goes to the log, with its traceback."""
    if isinstance(error, CrosstopicError):
        return str(error)
    if isinstance(error, MemoryError):
        return "This machine ran out of memory. Nothing is lost. Use fewer topics, terms or documents."
    logging.getLogger("crosstopic").error("Unexpected fault", exc_info=error)
    return (
        f"Crosstopic met a fault of its own ({type(error).__name__}). Your files, names and notes are safe. "
        "If it happens again, please report it with the lines in the terminal."
    )
