"""Webhooks, sent to receivers that the tests run on loopback."""

import base64
import http.server
import socket
import threading

import pytest
from standardwebhooks import Webhook

from engine.errors import Invalid
from service.settings import Settings
from service.webhooks.destinations import Destination, check_destination
from tests.running import TINY, answer, problem_document, until

SECRET = "whsec_" + base64.b64encode(b"only for these tests, 0123456789").decode()


@pytest.fixture
def receiver():
    """Answers with each of its `statuses` in turn, and then with 204."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            status = server.statuses.pop(0) if server.statuses else 204
            server.received.append(
                (self.path, self.rfile.read(int(self.headers["Content-Length"])), dict(self.headers))
            )
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.received, server.statuses = [], []
        server.url = f"http://127.0.0.1:{server.server_port}/done?order=1"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_webhook_is_signed_retried_and_checked_again_after_a_restart(parts, receiver):
    allowing = {"DEEPEN_WEBHOOK_SECRET": SECRET, "DEEPEN_WEBHOOK_ALLOW": "127.0.0.0/8"}
    api = parts.api(**allowing, DEEPEN_JOB_TTL_S="1")
    job = api.submit({"problem": TINY, "webhook": receiver.url, "metadata": {"to": "Zürich"}})
    api.process.kill()

    parts.worker()
    stricter = parts.api(DEEPEN_WEBHOOK_SECRET=SECRET)
    refusal = problem_document(stricter.post("/v1/jobs", {"problem": TINY, "webhook": receiver.url}), 422)
    assert refusal["errors"][0]["pointer"] == "/webhook"
    until(lambda: "Webhook failed" in stricter.process.log)
    until(lambda: stricter.get(f"/v1/jobs/{job['id']}").status_code == 404)  # The delivery outlasts the job.
    stricter.process.kill()
    assert receiver.received == []

    api = parts.api(**allowing)
    [(path, body, headers)] = until(lambda: receiver.received)
    delivered = Webhook(SECRET).verify(body, headers)
    assert (path, delivered["id"], delivered["result"]["cost"]) == ("/done?order=1", job["id"], 2)

    receiver.statuses.append(307)
    second = answer(api.post("/v1/jobs?wait=60", {"problem": TINY, "webhook": receiver.url}))
    until(lambda: len(receiver.received) == 3)
    assert [(path, Webhook(SECRET).verify(*sent)) for path, *sent in receiver.received[1:]] == [(path, second)] * 2
    until(lambda: not parts.redis.client.keys("deepen:deliver*"))


def test_without_a_secret_there_are_no_webhooks(service, receiver):
    refusal = problem_document(service.post("/v1/jobs", {"problem": TINY, "webhook": receiver.url}), 422)
    assert "DEEPEN_WEBHOOK_SECRET" in refusal["detail"]


@pytest.fixture
def resolver(monkeypatch):
    """Stands in for DNS: every name has the addresses in this list. Nothing is looked up or connected to."""
    addresses = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: [(0, 0, 0, "", (found, 0)) for found in addresses])
    return addresses


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.0.1", "169.254.1.1", "100.64.0.1", "224.0.0.1"),
        *(
            "::",
            "::1",
            "fe80::1",
            "fc00::1",
            "fec0::1",
            "::ffff:10.0.0.1",
            "::10.0.0.1",
            "64:ff9b::a00:1",
            "2002:a00:1::",
        ),
    ],
)
def test_one_inner_address_among_a_names_is_enough_to_refuse_it(resolver, address):
    resolver.append("11.0.0.1")
    check_destination("https://receiver.example/", ())
    resolver.append(address)
    with pytest.raises(Invalid, match="DEEPEN_WEBHOOK_ALLOW"):
        check_destination("https://receiver.example/", ())


@pytest.mark.parametrize(
    ("allow", "is_allowed"),
    [
        ("Receiver.Example", True),
        ("10.0.0.0/8", True),
        ("10.1.2.3", True),
        ("example", False),
        ("10.9.0.0/16, ::1", False),
    ],
)
def test_the_operator_may_allow_hosts_and_networks(resolver, allow, is_allowed):
    resolver.append("10.1.2.3")
    try:
        check_destination("http://receiver.example./", Settings.read({"DEEPEN_WEBHOOK_ALLOW": allow}).webhook_allow)
    except Invalid:
        assert not is_allowed
    else:
        assert is_allowed


@pytest.mark.parametrize(
    "url",
    [
        *(
            "",
            "receiver.example",
            "ftp://receiver.example/",
            "http://",
            "http://[::1",
            "http://receiver.example:99999/",
        ),
        *(
            "http://a:b@receiver.example/",
            "http://receiver.example/\r\nX: y",
            "http://receiver.example\\@b/",
            "http://a..b/",
        ),
    ],
)
def test_what_is_not_a_plain_url_is_refused(url):
    with pytest.raises(Invalid):
        Destination.parse(url)
