"""Crosstopic: how several collections of text treat the same themes.

The names in `__all__` are the public interface. Everything else may change between releases.
"""

from importlib.metadata import version

import lazy_loader

from crosstopic.runtime.kernel_cache import ensure_kernel_cache as _ensure_kernel_cache

_ensure_kernel_cache()

# The stub beside this file lists the names. Each is loaded on first use, so that nothing waits for what it never needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__version__ = version("crosstopic")
