"""Get one file over HTTP, with time-outs, retries and a limit on its size."""

import time
from urllib.parse import urlsplit

import requests

from crosstopic.errors import CrosstopicError
from crosstopic.runtime.progress import Progress

SILENCE_SECONDS = 20.0
TOTAL_SECONDS = 600.0
PAUSES = (1.0, 3.0)  # before the second and third attempts
MOST_BYTES = 200 * 2**20
_WORTH_RETRYING = {408, 429, 500, 502, 503, 504}


class DownloadError(CrosstopicError):
    """A file could not be fetched."""


class Unreachable(DownloadError):
    """The server does not answer, so its other files need not be tried."""


def fetch(address: str, progress: Progress, stage: str) -> bytes:
    """The file's bytes. Faults that may pass are tried three times."""
    host = urlsplit(address).netloc or address
    for pause in (0.0, *PAUSES):
        time.sleep(pause)
        progress(0.0, f"{stage}, trying again" if pause else stage)
        try:
            return _get(address, progress, stage)
        except requests.HTTPError as error:
            status = error.response.status_code if error.response is not None else 0
            cure = "It may not be published yet." if status == 404 else "Try again later."
            failure = DownloadError(f"{host} answered with error {status}. {cure}")
            if status not in _WORTH_RETRYING:
                break
        except requests.Timeout:
            failure = Unreachable(f"{host} did not answer in time. Check your connection, or try again later.")
        except requests.ConnectionError:
            failure = Unreachable(f"Could not reach {host}. You seem to be offline: check your connection.")
        except requests.RequestException:
            failure = DownloadError(f"The download from {host} broke off. Try again.")
    raise failure


def _get(address: str, progress: Progress, stage: str) -> bytes:
    deadline = time.monotonic() + TOTAL_SECONDS
    with requests.get(address, stream=True, timeout=SILENCE_SECONDS, headers={"User-Agent": "crosstopic"}) as response:
        response.raise_for_status()
        length = response.headers.get("Content-Length", "")
        data = bytearray()
        for chunk in response.iter_content(2**16):
            data += chunk
            if len(data) > MOST_BYTES:
                raise DownloadError(f"The file is larger than {MOST_BYTES // 2**20} MB, so it is not the proceedings.")
            if time.monotonic() > deadline:
                raise Unreachable("The download is too slow. Try again on a faster connection.")
            progress(response.raw.tell() / max(int(length), 1) if length.isdecimal() else 0.5, stage)
    return bytes(data)
