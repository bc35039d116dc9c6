"""/healthz, /readyz and /metrics, which need no key."""

import flask
import prometheus_client

from service.api.replies import reply
from service.api.state import state
from service.errors import Refusal
from service.openapi.operations import Answer, Routes

blueprint = Routes("operations", "For load balancers and monitoring.")


@blueprint.operation("GET /healthz", Answer(200, "The process lives.", "Health"))
def check_health() -> flask.Response:
    """Say whether this process lives"""
    return reply({"status": "ok"})


@blueprint.operation("GET /readyz", Answer(200, "A job would run.", "Health"), errors=[503])
def check_readiness() -> flask.Response:
    """Say whether Redis answers and a worker is ready"""
    shared = state()
    if not shared.store.run("count_workers"):
        raise Refusal(503, "No worker is ready. Jobs are accepted, and wait for one.")
    if not shared.validators.ready:
        raise Refusal(503, "The API is still starting.")
    return reply({"status": "ok"})


@blueprint.operation("GET /metrics", Answer(200, "Prometheus text.", {"type": "string"}, "text/plain"), errors=[503])
def get_metrics() -> flask.Response:
    """Report the whole service's metrics"""
    text = prometheus_client.generate_latest(state().metrics)
    return flask.Response(text, content_type="text/plain; version=0.0.4; charset=utf-8")
