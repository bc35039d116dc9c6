"""Who may call: API keys, the safe defaults without them, and CORS."""

import hashlib
import hmac
import re

import flask

from service.errors import Refusal
from service.settings import Settings, is_loopback

KEYLESS_OWNER = "local"
FOREIGN_ORIGIN = "Pages of this origin may not call the service. DEEPEN_CORS_ORIGINS names those that may."
PREFLIGHT_HEADERS = {
    "Access-Control-Allow-Methods": "GET, POST, DELETE",
    "Access-Control-Allow-Headers": (
        "Authorization, Content-Encoding, Content-Type, Idempotency-Key, Last-Event-ID, Prefer, X-Request-Id"
    ),
    "Access-Control-Max-Age": "7200",
}


def owner() -> str:
    """The name that the present request's things are kept under."""
    return str(flask.g.owner)


class Access:
    def __init__(self, settings: Settings) -> None:
        self.origins = settings.cors_origins
        # Digests are all of one length, so comparing them does not even give away a key's.
        self.owners = [(_digest(key), name) for key, name in settings.owners_by_key.items()]

    def admit(self) -> flask.Response | None:
        """Refuse the request, answer it if it is a browser's preflight, or let it through."""
        request = flask.request
        if not self.owners:
            self._check_local(request)
            flask.g.owner = KEYLESS_OWNER
        if request.method == "OPTIONS" and "Access-Control-Request-Method" in request.headers:
            if request.origin not in self.origins:
                raise Refusal(403, FOREIGN_ORIGIN)
            return flask.Response(status=204, headers=PREFLIGHT_HEADERS)
        if self.owners and request.path.startswith("/v1"):
            flask.g.owner = self._identify(request)
        return None

    def allow_origin(self, response: flask.Response) -> flask.Response:
        if self.origins:
            response.vary.add("Origin")
            if flask.request.origin in self.origins:
                response.headers["Access-Control-Allow-Origin"] = flask.request.headers["Origin"]
                response.headers["Access-Control-Expose-Headers"] = "Location, Retry-After, X-Request-Id"
        return response

    def _check_local(self, request: flask.Request) -> None:
        """Any web page can send to loopback, by its address or by pointing a name of its own at it."""
        host = request.headers.get("Host", "")
        if not is_loopback(re.sub(r":\d*$", "", host)):
            raise Refusal(
                403, "Without DEEPEN_API_KEYS the service answers only to a loopback name, such as localhost."
            )
        # A proxy may have replaced the Host. Then the browser's own word shows that the page is ours.
        origin_host = re.sub(r"^https?://|:\d*$", "", request.origin or "")
        is_own_page = request.headers.get("Sec-Fetch-Site") == "same-origin" and is_loopback(origin_host)
        if not is_own_page and request.origin not in (None, f"http://{host}", f"https://{host}", *self.origins):
            raise Refusal(403, FOREIGN_ORIGIN)

    def _identify(self, request: flask.Request) -> str:
        scheme, _, key = request.headers.get("Authorization", "").partition(" ")
        sent = _digest(key.strip())
        names = [name for digest, name in self.owners if hmac.compare_digest(digest, sent)]
        if scheme.lower() != "bearer" or not names:
            raise Refusal(401, "Send a valid API key, as `Authorization: Bearer KEY`.")
        return names[0]


def _digest(key: str) -> bytes:
    return hashlib.sha256(key.encode()).digest()
