import subprocess

import orjson
import pytest
from playwright.sync_api import expect

from schemas.problems import SCHEMAS
from service.catalogue import list_examples
from tests.clients.driving import figure, overflows, press, run, settle, visit, write, written
from tests.running import TINY, serving

EXAMPLES = {example["request"]["problem"]["type"]: example["request"] for example in list_examples()["examples"]}
CORRIDOR = {"type": "grid", "rows": [".....", "....."], "start": [0, 0], "goal": [4, 0], "diagonal": False}
MARKUP = "<img src=x onerror=alert(1)>'\"$HOME"


@pytest.mark.parametrize("kind", SCHEMAS)
def test_every_type_has_a_picture_that_fits_a_phone(page, kind):
    page.set_viewport_size({"width": 360, "height": 740})
    run(page, EXAMPLES[kind] | {"budget": {"time_ms": 100}})
    expect(page.locator(".complaints")).to_be_empty()
    expect(page.locator(".picture :is(svg:not(.curve), .variables, .sum, .matrix, ul)").first).to_be_visible()
    assert not overflows(page)


@pytest.mark.parametrize(
    "graph",
    [
        {"edges": {"source": [1, 2], "target": [2, 3], "weight": [4, 5]}},
        {"links": [{"source": 1, "target": 2, "km": 4}, {"source": 2, "target": 3, "km": 5}], "weight": "km"},
        {"adjacency": {"1": {"2": 4}, "2": {"3": 5}}, "nodes": [1, 2, 3]},
        {"dimacs": "p sp 3 2\r\na 1 2 4\r\na 2 3 5\r\n"},
    ],
)
def test_a_graph_is_drawn_in_any_of_its_shapes(page, graph):
    run(page, {"problem": {"type": "graph", "start": 1, "goal": 3, **graph}})
    assert page.locator(".picture text").all_text_contents() == ["4", "5", "1", "2", "3"]


def test_routes_are_drawn_on_a_stored_map(page):
    side = range(12)
    nodes = [{"id": 12 * y + x, "x": x, "y": y} for y in side for x in side]
    edges = [[node["id"], node["id"] + step] for node in nodes for step, at in ((1, "x"), (12, "y")) if node[at] < 11]
    query = {"start": {"x": 0.2, "y": 0.1}, "goal": 143, "via": [60], "closed": [0]}
    write(page, {"problem": {"type": "graph", "nodes": nodes, "edges": edges, **query}})
    press(page, "Store it")
    expect(figure(page, "cost")).to_have_text("22")
    ref = written(page)["problem"]["ref"]
    assert page.locator(".map .edges").get_attribute("d").count("M") == len(edges)
    assert page.locator(".map .route").get_attribute("d").count("L") == 22

    run(page, {"problem": {"ref": ref, "start": 0, "goal": 143}, "params": {"alternatives": 1}})
    expect(page.locator(".legend")).to_contain_text("Alternative 1")
    run(page, {"problem": {"ref": ref, "start": 0, "within": 2}})
    expect(page.get_by_role("img", name="6 nodes within reach")).to_be_visible()
    run(page, {"problem": {"ref": ref, "sources": [0, 14]}})
    assert page.locator(".matrix .cell").all_text_contents() == ["0", "3", "3", "0"]


def test_a_schedule_is_drawn_by_machine(page):
    busy = "[start[j][k] for j in range(2) for k in range(2) if ON[j][k] == m]"
    problem = {
        "type": "constraints",
        "constants": {"HOURS": [[3, 2], [2, 4]], "ON": [[0, 1], [1, 0]]},
        "variables": {"start": {"min": 0, "max": 20, "size": [2, 2]}},
        "constraints": [
            "all(start[j][0] + HOURS[j][0] <= start[j][1] for j in range(2))",
            f"all(no_overlap({busy}, {busy.replace('start', 'HOURS')}) for m in range(2))",
        ],
        "minimize": "sum(start[j][k] for j in range(2) for k in range(2))",
    }
    run(page, {"problem": problem, "budget": {"time_ms": 60_000}})
    bars = page.locator(".timeline title").all_text_contents()
    assert bars == ["0.0: 0 to 3", "1.1: 3 to 7", "0.1: 3 to 5", "1.0: 0 to 2"]


@pytest.mark.parametrize("text", ["-x ** 2 + 2 ** -x", "1 - x - 2.5e-1 / x / 3", "max(x, 2) * -(x + 1) ** 3 ** 0.5"])
def test_a_formula_is_evaluated_as_python_does(page, text):
    script = "async (text) => (await import('./playground/lib/expression.js')).evaluator(text)({ x: 1.5 })"
    assert page.evaluate(script, text) == pytest.approx(eval(text, {"x": 1.5}))


def test_walls_are_put_by_pointer_and_by_keyboard(page):
    run(page, {"problem": CORRIDOR})
    expect(figure(page, "cost")).to_have_text("4")
    grid = page.locator("svg.grid")
    box = grid.bounding_box()
    grid.click(position={"x": box["width"] / 2, "y": box["height"] / 4})
    expect(figure(page, "cost")).to_have_text("6")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Space")
    expect(page.locator(".facts .badge")).to_have_text("infeasible")
    assert written(page)["problem"]["rows"] == ["..#..", "..#.."]


def test_the_explored_states_are_animated(page):
    run(page, {"problem": CORRIDOR, "algorithm": "breadth_first"})
    page.get_by_label("Step").fill("2")
    assert page.locator(".explored-cells").get_attribute("d").count("M") == 2
    expect(page.locator(".route")).to_have_class("route absent")
    press(page, "Replay")
    expect(page.locator(".route")).to_have_class("route")


def test_a_tour_is_drawn_while_it_runs_and_kept_when_stopped(page):
    points = [[index * 37 % 101, index * 59 % 103] for index in range(80)]
    write(page, {"problem": {"type": "tsp", "points": points}, "algorithm": "tabu", "budget": {"time_ms": 600_000}})
    page.keyboard.press("Control+Enter")
    expect(page.locator(".answer:has(.badge.running):has(.route) .curve")).to_be_visible()
    press(page, "Stop")
    expect(page.locator(".facts")).to_contain_text("stopped")


@pytest.mark.parametrize(
    ("text", "marked", "said"),
    [
        (
            '{"problem": {"type": "graph",\n"edges": [["a", "b", -2]], "start": "a", "goal": "b"}}',
            "-2",
            "Line 2, /problem/e",
        ),
        ('{"problem": {"type": "graph",\n"edges": [["a", "b"]], "goal": "b"}}', '"problem": {', "/problem/start"),
        ('{"problem": {},\n\n"seed" 7}', "7", "Line 3 Expected a colon"),
        ('{"problem": {}, "a/b": 1}', '"a/b": 1', "no field"),
    ],
)
def test_a_mistake_is_marked_in_the_text(page, text, marked, said):
    run(page, text)
    expect(page.locator(".editor mark")).to_have_text(marked)
    expect(page.locator(".complaints")).to_contain_text(said)


def test_algorithms_are_compared(page):
    write(page, {"problem": TINY | {"edges": [["a", "b", 9], ["a", "c", 1], ["c", "b", 1]]}})
    press(page, "Compare")
    for name, answer in ("breadth_first", "cost 9"), ("uniform_cost", "cost 2"):
        expect(page.get_by_role("row", name=name)).to_contain_text(answer)
    press(page, "breadth_first")
    expect(figure(page, "cost")).to_have_text("9")


def test_names_stay_text_on_the_page_and_in_what_is_copied(page, capsys):
    run(page, {"problem": TINY | {"edges": [["a", MARKUP], [MARKUP, "b"]], "directed": True}})
    assert MARKUP in page.locator(".picture text").all_text_contents() and not page.locator("main img").count()

    def copied(language):
        page.get_by_role("button", name=f"Copy as {language}").click()
        return page.wait_for_function(
            "(word) => navigator.clipboard.readText().then((text) => text.includes(word) && text)",
            arg={"curl": "curl", "Python": "import"}[language],
        ).json_value()

    job = orjson.loads(subprocess.run(["sh", "-c", copied("curl")], capture_output=True, check=True).stdout)
    assert job["result"]["path"] == ["a", MARKUP, "b"]
    exec(copied("Python"), {})
    assert repr(MARKUP) in capsys.readouterr().out


def test_a_service_with_keys_asks_for_one(page, tmp_path):
    with serving(tmp_path, DEEPEN_API_KEYS="test:the-right-key-for-this-test") as guarded:
        page.goto(f"{guarded.url}/#solve/romania")
        for key, reason in ("wrong", "needs a key"), ("the-right-key-for-this-test", "does not know"):
            expect(page.get_by_role("dialog")).to_contain_text(reason)
            page.locator("#key-input").fill(key)
            page.keyboard.press("Enter")
        settle(page)
        expect(figure(page, "cost")).to_have_text("418")
        visit(page, "play/tic_tac_toe")
        expect(page.get_by_role("status")).to_have_text("Your move.")


def test_a_fleet_has_a_line_and_a_lane_for_each_route_and_says_who_is_left(page):
    stops = [
        {"id": name, "at": at, "demand": demand} for name, at, demand in (("a", 1, 4), ("b", 2, 4), (MARKUP, 2, 9))
    ]
    problem = {
        "points": [[0, 0], [4, 3], [0, 3]],
        "vehicles": [{"id": "van", "count": 2, "capacity": 5}],
        "stops": stops,
    }
    run(page, {"problem": {"type": "vehicle_routing", **problem}, "budget": {"nodes": 100}})
    assert [leg.get_attribute("d").count("L") for leg in page.locator(".leg").all()] == [2, 2]
    assert sorted(page.locator(".timeline title").all_text_contents()) == ["a: 5 to 5", "b: 3 to 3"]
    expect(page.locator(".picture .warning")).to_contain_text(f"{MARKUP} is not served")
