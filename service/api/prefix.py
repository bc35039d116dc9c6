"""Serves under a path prefix, such as /search, that a reverse proxy gives the service."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import unquote
from wsgiref.types import StartResponse, WSGIApplication

from service.settings import read_prefix


class PathPrefix:
    """WSGI middleware. It takes the prefix from the setting or else from X-Forwarded-Prefix, which changes only the
    links in the answer to the caller who sent it. The proxy may have taken the prefix off the path, or left it on.
    """

    def __init__(self, app: WSGIApplication, setting: str, routes: Iterable[str]) -> None:
        self.app, self.setting = app, setting
        self.first_segments = {route.split("/")[1] for route in routes}

    def __call__(self, environ: dict[str, Any], start_response: StartResponse) -> Iterable[bytes]:
        if prefix := self.setting or _forwarded(environ.get("HTTP_X_FORWARDED_PREFIX")):
            environ["SCRIPT_NAME"] = prefix = unquote(prefix, "latin-1")
            rest = environ["PATH_INFO"].removeprefix(prefix) or "/"
            # Under the prefix /v1, the path /v1/jobs has already lost it.
            if rest.startswith("/") and rest.split("/")[1] in self.first_segments:
                environ["PATH_INFO"] = rest
        return self.app(environ, start_response)


def _forwarded(header: str | None) -> str | None:
    """Each proxy in a chain adds its own, after a comma."""
    return header and read_prefix("".join(read_prefix(part) or "" for part in header.split(",")))
