"""The service behind a reverse proxy that gives it a path prefix."""

import re
import shutil
from pathlib import Path

import pytest
import yaml
from playwright.sync_api import expect

from deepen_client import Client
from service.settings import Settings
from tests.running import TINY, Caller, Process, answer, free_port, until
from workers.limits import BadSetting

MANUAL = Path(__file__).parents[2] / "docs" / "operations.md"


@pytest.mark.parametrize(
    ("header", "path", "prefix"),
    [
        ("/search", "/v1/jobs", "/search"),
        ("/a/b/", "/a/b/v1/jobs", "/a/b"),
        ("/a, /b", "/v1/jobs", "/a/b"),
        ("/v1", "/v1/jobs", "/v1"),
        ("/caf%C3%A9", "/caf%C3%A9/v1/jobs", "/caf%C3%A9"),
        ("//elsewhere.example", "/v1/jobs", ""),
        ("/%2Felsewhere.example", "/v1/jobs", ""),
        ('/"><b>', "/v1/jobs", ""),
    ],
)
def test_links_carry_the_prefix(service, header, path, prefix):
    reply = service.post(path, {"problem": TINY}, headers={"X-Forwarded-Prefix": header})
    assert reply.headers["Location"] == f"{prefix}/v1/jobs/{answer(reply, 202)['id']}"


def test_the_document_names_the_prefix_as_its_server(service):
    headers = {"X-Forwarded-Prefix": "/search"}
    document = answer(service.get("/openapi.json", headers=headers))
    assert document["servers"] == [{"url": "/search"}]
    assert document == yaml.load(service.get("/openapi.yaml", headers=headers).text, yaml.CSafeLoader)
    assert answer(service.get("/openapi.json")).get("servers") != document["servers"]


def test_the_setting():
    assert Settings.read({"DEEPEN_PATH_PREFIX": "search/"}).path_prefix == "/search"
    with pytest.raises(BadSetting, match="DEEPEN_PATH_PREFIX"):
        Settings.read({"DEEPEN_PATH_PREFIX": "https://example.com/search"})


@pytest.fixture
def nginx(tmp_path, service):
    """A `Caller` of nginx, set up as the manual says."""
    if not (program := shutil.which("nginx")):
        pytest.skip("nginx is not installed")
    location = re.search(r"```nginx\n(.*?)```", MANUAL.read_text("utf-8"), re.S)[1].replace("8080", str(service.port))
    folders = "".join(f"{kind}_temp_path {tmp_path};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    port = free_port()
    (tmp_path / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {tmp_path}/pid; events {{}}"
        f"http {{ access_log off; {folders} server {{ listen 127.0.0.1:{port}; {location} }} }}"
    )
    process = Process(tmp_path, program, "-e", "stderr", "-c", tmp_path / "nginx.conf")
    caller = Caller(port)
    until(lambda: caller.get("/search/healthz").ok)
    yield caller
    process.kill()


def test_the_client_and_the_pages_work_through_nginx(nginx, tab):
    location = nginx.post("/search/v1/jobs", {"problem": TINY}).headers["Location"]
    assert answer(nginx.get(f"{location}?wait=60"))["result"]["cost"] == 2
    assert Client(f"{nginx.url}/search").solve(TINY).result["cost"] == 2

    with tab.expect_response(lambda reply: reply.request.method == "POST") as posted:
        tab.goto(f"{nginx.url}/search")
    assert posted.value.ok and posted.value.url.startswith(f"{nginx.url}/search/v1/")

    tab.get_by_role("link", name="API").click()
    tab.get_by_text("List the built-in games").click()
    with tab.expect_response(f"{nginx.url}/search/v1/games") as tried:
        tab.get_by_role("button", name="Execute").click()
    assert tried.value.ok
    expect(tab.locator(".request-url")).to_contain_text("/search/v1/games")
