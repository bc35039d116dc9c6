"""HTTP with retries. Every call that the client makes is safe to repeat."""

import email.utils
import gzip
import json
import random
import time
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import quote

import requests

from deepen_client.errors import Error, Unreachable

COMPRESS_FROM_BYTES = 64_000
CONNECT_TIMEOUT_S = 10
FIRST_BACKOFF_S = 0.25
LONGEST_BACKOFF_S = 8
TRANSIENT_STATUSES = (429, 502, 503, 504)
BROKEN_CONNECTION = (requests.ConnectionError, requests.Timeout, requests.exceptions.ChunkedEncodingError)


class Transport:
    def __init__(self, url: str, api_key: str | None, retries: int, patience_s: float) -> None:
        self.url = (url if "://" in url else f"http://{url}").rstrip("/")
        self.api_key, self.retries, self.patience_s = api_key, retries, patience_s
        self.session = requests.Session()
        self.session.auth = self._authorise  # A plain header would lose to an entry in ~/.netrc.

    def _authorise(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if self.api_key:
            request.headers["Authorization"] = f"Bearer {self.api_key}"
        return request

    def json(self, method: str, *path: str, **options: Any) -> Any:
        response = self.send(method, *path, **options)
        try:
            return response.json()
        except ValueError:
            detail = f"The answer from {self.url} is not JSON. Is that a deepen service?"
            raise Error({"status": response.status_code, "detail": detail}) from None

    def send(
        self,
        method: str,
        *path: str,
        body: Any = None,
        query: Mapping[str, Any] | None = None,
        wait: float = 0,
        idempotency_key: str | None = None,
        stream: bool = False,
    ) -> requests.Response:
        """Return a successful answer from the route `/v1/PATH`, or raise `Error`."""
        url = "/".join([self.url, "v1", *(quote(step, safe="") for step in path)])
        data, headers = _encode(body)
        if idempotency_key:
            headers["Idempotency-Key"] = idempotency_key
        params = {**(query or {}), "wait": round(wait, 3) or None}
        timeout = (CONNECT_TIMEOUT_S, self.patience_s + wait)

        attempt = 0
        while True:
            try:
                response = self.session.request(
                    method, url, params=params, data=data, headers=headers, timeout=timeout, stream=stream
                )
            except requests.RequestException as error:
                if attempt == self.retries or not isinstance(error, BROKEN_CONNECTION):
                    raise self.unreachable(error) from error
                time.sleep(backoff(attempt))
            else:
                deleted_by_a_lost_try = method == "DELETE" and response.status_code == 404 and attempt > 0
                if response.ok or deleted_by_a_lost_try:
                    return response
                refusal = _refusal(response)
                if attempt == self.retries or response.status_code not in TRANSIENT_STATUSES:
                    raise refusal
                time.sleep(max(_retry_after(response), backoff(attempt)))
            attempt += 1

    def events(self, *path: str) -> Iterator[Any]:
        """Yield the data of each server-sent event, until the stream ends or breaks."""
        with self.send("GET", *path, stream=True) as response:
            data: list[bytes] = []
            try:
                for line in _lines(response):
                    if line.startswith(b"data:"):
                        data.append(line[5:])
                    elif not line and data:
                        yield json.loads(b"\n".join(data))
                        data = []
            except BROKEN_CONNECTION:
                return

    def unreachable(self, error: BaseException) -> Unreachable:
        while cause := error.__cause__ or error.__context__:
            error = cause
        return Unreachable({"detail": f"No answer from {self.url}: {getattr(error, 'strerror', None) or error}."})


def backoff(attempt: int) -> float:
    """Return a delay that doubles, with jitter so that callers who failed together do not return together."""
    return min(FIRST_BACKOFF_S * 2.0**attempt, LONGEST_BACKOFF_S) * random.uniform(0.75, 1.25)


def _encode(body: Any) -> tuple[bytes | None, dict[str, str]]:
    if body is None:
        return None, {}
    if isinstance(body, bytes):
        return body, {"Content-Type": "application/octet-stream"}
    data = json.dumps(body, separators=(",", ":"), allow_nan=False, default=_plain).encode()
    if len(data) < COMPRESS_FROM_BYTES:
        return data, {"Content-Type": "application/json"}
    return gzip.compress(data, 1, mtime=0), {"Content-Type": "application/json", "Content-Encoding": "gzip"}


def _plain(value: Any) -> Any:
    """Let NumPy's arrays and numbers, pandas' columns and any mapping be sent as they are."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"A value of type {type(value).__name__} cannot be sent as JSON.")


def _lines(response: requests.Response) -> Iterator[bytes]:
    # Not `iter_lines`: it yields a line that was cut short, and an empty one when a chunk ends inside CRLF.
    rest = b""
    for chunk in response.iter_content(chunk_size=None):
        *whole, rest = (rest + chunk).split(b"\n")
        yield from (line.removesuffix(b"\r") for line in whole)


def _refusal(response: requests.Response) -> Error:
    try:
        document = response.json()
    except ValueError:
        document = None
    fallback = {"detail": f"{response.url} answered {response.status_code} {response.reason}."}
    return Error(fallback | (document if isinstance(document, dict) else {}) | {"status": response.status_code})


def _retry_after(response: requests.Response) -> float:
    """Read the header in either of its forms: seconds, or a date."""
    value = response.headers.get("Retry-After", "").strip()
    if value.isdecimal():
        return int(value)
    date = email.utils.parsedate_tz(value)
    return email.utils.mktime_tz(date) - time.time() if date else 0
