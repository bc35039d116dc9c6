"""The Flask application: what happens to every request, before and after its route."""

import logging
import re
import secrets
import time

import flask

from service.api.access import Access
from service.api.prefix import PathPrefix
from service.api.replies import reply_to_error
from service.api.routes import BLUEPRINTS, pages
from service.api.state import ApiState, state

UNLOGGED_PATHS = ("/healthz", "/readyz", "/metrics")

log = logging.getLogger(__name__)


def create_app(shared: ApiState) -> flask.Flask:
    app = flask.Flask(__name__, static_folder=None)
    app.url_map.merge_slashes = False
    app.extensions["deepen"] = shared
    for blueprint in *BLUEPRINTS, pages.blueprint:
        app.register_blueprint(blueprint)
    app.register_error_handler(Exception, reply_to_error)

    access = Access(shared.settings)
    app.before_request(_begin)
    app.before_request(access.admit)
    app.after_request(access.allow_origin)
    app.after_request(_end)
    routes = [rule.rule for rule in app.url_map.iter_rules()]
    app.wsgi_app = PathPrefix(app.wsgi_app, shared.settings.path_prefix, routes)  # type: ignore[method-assign]
    return app


def _begin() -> None:
    flask.g.began = time.perf_counter()
    sent = flask.request.headers.get("X-Request-Id", "")
    flask.g.request_id = sent if re.fullmatch(r"[A-Za-z0-9._:-]{1,64}", sent) else secrets.token_hex(8)


def _end(response: flask.Response) -> flask.Response:
    request, known = flask.request, vars(flask.g)
    response.headers["X-Request-Id"] = known["request_id"]
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers.setdefault("Cache-Control", "no-store")
    if request.path in UNLOGGED_PATHS:
        return response

    # The route stands for the path, and the query is left out: a careless caller may put a key in either.
    context: dict[str, object] = {"method": request.method, "route": request.url_rule and request.url_rule.rule}
    context |= {name: known[name] for name in ("request_id", "owner", "job_id", "batch_id") if name in known}
    metrics, began, status = state().metrics, known["began"], response.status_code

    @response.call_on_close
    def record() -> None:
        seconds = time.perf_counter() - began
        metrics.count_response(status, seconds)
        log.info("Request", extra=context | {"status": status, "ms": round(seconds * 1000, 1)})

    return response
