"""The manual's requests and programs run, and its generated page is fresh."""

import re
import runpy
from pathlib import Path

import orjson
import pytest

from tools import reference

ROOT = Path(__file__).parent.parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("**/*.md"))]
MOST_TIME_MS = 200  # A page may show a search of minutes. That it starts and ends well is what is tested.


def blocks(label, pages=PAGES):
    for page in pages:
        text = page.read_text(encoding="utf-8")
        for block in re.finditer(rf"^ *```{label}\n(.*?)^ *```", text, re.MULTILINE | re.DOTALL):
            yield f"{page.name}:{text.count(chr(10), 0, block.start()) + 1}", block[1]


@pytest.mark.parametrize("text", [pytest.param(text, id=place) for place, text in blocks("json request")])
def test_a_request_in_the_manual_runs(service, text):
    request = orjson.loads(text)
    budget = request.setdefault("budget", {})
    budget["time_ms"] = min(budget.get("time_ms", MOST_TIME_MS), MOST_TIME_MS)
    if "threads" in budget:
        budget["threads"] = 1  # The machine may have no more.
    job = service.run(request)
    assert job["status"] == "succeeded", job["error"]


def test_the_clients_page_runs_from_top_to_bottom(service, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    program = "\n".join(text for _, text in blocks("python", [ROOT / "docs" / "client.md"]))
    names = {}
    exec(program.replace("http://127.0.0.1:8080", service.url), names)
    assert names["job"].done


def test_the_card_table_plays_to_the_end(service):
    (_, program), names = next(blocks("python", [ROOT / "docs" / "hidden-information.md"])), {}
    exec(program.replace("http://127.0.0.1:8080", service.url), names)
    view = names["client"].position(names["game"], viewer=0)
    assert sum(names["now"].payoffs) == 0 and view.history[1] == "deal(?)" != view.history[0]


def test_the_algorithm_reference_is_fresh():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.render(), "Run `make reference`."


def test_the_game_backend_plays_a_game(service, monkeypatch):
    monkeypatch.setenv("DEEPEN_URL", service.url)
    app = runpy.run_path(str(ROOT / "examples" / "game_backend" / "app.py"))["app"]
    app.root_path = str(ROOT / "examples" / "game_backend")
    visitor = app.test_client()
    page = visitor.post("/new", data={"level": 3}, follow_redirects=True).text
    assert visitor.post("/move", data={"column": "9"}).status_code == 422
    while "Your move" in page:
        column = re.search(r'value="(\d)" >', page)[1]
        page = visitor.post("/move", data={"column": column}, follow_redirects=True).text
    assert page.count("🔴") >= 4 and re.search("You lose|You win|A draw", page)
