"""What Crosstopic keeps on disk: the user's own work in projects, and results that can be recomputed in a cache."""

from crosstopic.store.cache import ResultCache
from crosstopic.store.home import Limits, Store
from crosstopic.store.project import Project, StoredFile

__all__ = ["Limits", "Project", "ResultCache", "Store", "StoredFile"]
