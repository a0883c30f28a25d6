"""A download in the background. It waits for the network and not for a processor, so a thread will do."""

import threading
from collections.abc import Iterable
from typing import Literal

from crosstopic.download import Download, download
from crosstopic.errors import Cancelled, explain
from crosstopic.project.store import Store

_turns = threading.Semaphore(1)  # the services limit the requests of a whole machine


class DownloadJob:
    """`stage` describes the work while it runs, and holds the message once it has failed."""

    def __init__(self, store: Store, venues: Iterable[str], years: Iterable[int]) -> None:
        self.store, self.venues, self.years = store, list(venues), list(years)
        self.state: Literal["running", "done", "cancelled", "failed"] = "running"
        self.fraction, self.stage, self.result = 0.0, "Waiting for another download", Download()
        threading.Thread(target=self._run, daemon=True).start()

    def cancel(self) -> None:
        if self.state == "running":
            self.state = "cancelled"

    def resumed(self) -> "DownloadJob":
        """The same download again, which finds all that this one has saved."""
        return DownloadJob(self.store, self.venues, self.years)

    def _report(self, fraction: float, stage: str) -> None:
        if self.state == "cancelled":
            raise Cancelled
        self.fraction, self.stage = fraction, stage

    def _run(self) -> None:
        try:
            with _turns:
                self.result = download(self.venues, self.years, self.store.root, self._report)
            self.state = "done"
        except Cancelled:
            pass
        except Exception as error:
            self.stage, self.state = explain(error), "failed"
        self.store.trim_downloads()
