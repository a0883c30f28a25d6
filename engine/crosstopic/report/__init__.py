"""Results as files: tables, figures for a paper, and a report that opens offline."""

import lazy_loader

# The stub beside this file lists the names. Each is loaded on first use, so that nothing waits for what it never needs.
__getattr__, _, _ = lazy_loader.attach_stub(__name__, __file__)
__all__ = ["Results", "write_outputs"]  # the others serve the app, and may change


def __dir__() -> list[str]:
    return list(__all__)
