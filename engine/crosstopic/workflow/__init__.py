"""Read, prepare, fit: the one path that the app, its workers and the command line all take, through the store.

This is the app's way into the engine, beside `analysis` and `report`. It is not public.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
