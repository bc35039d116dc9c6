"""Cryptarithms, sudoku and colouring, against brute force and published counts."""

import itertools
import random

import networkx as nx
import pytest

from tests.support import refusal, result, solve

pytestmark = pytest.mark.usefixtures("patience")

COMPLETE = ["backtracking", "portfolio", "cp_sat"]
HARD_SUDOKU = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4.."


def cryptarithm(equation):
    return {"type": "cryptarithm", "equation": equation}


def coloring(graph, **fields):
    return {"type": "coloring", "nodes": list(graph), "edges": list(map(list, graph.edges)), **fields}


def colors_used(graph, solution):
    color = dict(solution)
    assert color.keys() == set(graph) and all(color[a] != color[b] for a, b in graph.edges)
    return set(color.values())


def digit_assignments(equation):
    words = "".join(c if c.isalnum() else " " for c in equation).split()
    letters = list(dict.fromkeys(filter(str.isalpha, equation)))
    for digits in itertools.permutations(range(10), len(letters)):
        table = dict(zip(letters, digits, strict=True))
        if all(table.get(word[0], 1) or len(word) == 1 for word in words):
            if eval(equation.replace("=", "==").translate({ord(c): str(d) for c, d in table.items()})):
                yield table


@pytest.mark.parametrize(
    "equation",
    [
        "TO + GO = OUT",
        "AB * C = DA",
        "AB - BA = C",
        "A + B = B",
        "2 * AB = BC + 1",
        "A * B - C = BA - AB",
        "AB + AB = A",
    ]
    + ["A" * 30 + " + " + "B" * 30 + " = " + "C" * 30, "ABABABABAB * C0000000001 = " + "AB" * 10],
)
def test_cryptarithms_against_brute_force(equation):
    expected = sorted(tuple(table.items()) for table in digit_assignments(equation))
    for algorithm in [*COMPLETE, "generate_and_test"]:
        found = result(cryptarithm(equation.lower()), algorithm, {"solutions": 999})
        assert sorted(tuple(table.items()) for table in found["solutions"]) == expected and found["complete"]


def test_eleven_letters_have_no_solution():
    job = solve(cryptarithm("ABCDEF + GHIJK = AAAAAA"))
    assert job["result"] == {"outcome": "infeasible", "solution": None} and "11 letters" in job["warnings"][0]


def is_sudoku(rows, box):
    boxes = [
        [cell for row in rows[top : top + box] for cell in row[left : left + box]]
        for top, left in itertools.product(range(0, box * box, box), repeat=2)
    ]
    return all(sorted(unit) == list(range(1, box * box + 1)) for unit in [*rows, *zip(*rows, strict=True), *boxes])


@pytest.mark.parametrize("algorithm", COMPLETE)
def test_a_hard_sudoku_has_one_solution(algorithm):
    found = result({"type": "sudoku", "grid": HARD_SUDOKU}, algorithm, {"solutions": 1})
    cells = [cell for row in found["solution"] for cell in row]
    assert is_sudoku(found["solution"], 3) and found["complete"]
    assert all(clue in (".", str(cell)) for clue, cell in zip(HARD_SUDOKU, cells, strict=True))


@pytest.mark.parametrize("algorithm", COMPLETE)
def test_there_are_288_grids_of_side_four(algorithm):
    found = result({"type": "sudoku", "grid": [[0] * 4] * 4}, algorithm, {"solutions": 300})
    assert len({str(rows) for rows in found["solutions"] if is_sudoku(rows, 2)}) == len(found["solutions"]) == 288


@pytest.mark.parametrize("box", [4, 5])
def test_large_sudoku(box):
    side, rng = box * box, random.Random(box)
    full = [[(box * (row % box) + row // box + column) % side + 1 for column in range(side)] for row in range(side)]
    grid = [[cell if rng.random() < 0.6 else None for cell in row] for row in full]
    rows = result({"type": "sudoku", "grid": grid})["solution"]
    assert is_sudoku(rows, box) and all(grid[r][c] in (None, rows[r][c]) for r in range(side) for c in range(side))


def test_clashing_clues_are_named():
    job = solve({"type": "sudoku", "grid": "1..1" + "." * 12})
    assert job["result"]["outcome"] == "infeasible"
    assert job["warnings"] == ["The clue 1 is both in row 1, column 1 and in row 1, column 4."]


def test_a_start_that_ignores_the_clues_is_only_a_hint():
    other = [[2, 1, 4, 3], [4, 3, 2, 1], [1, 2, 3, 4], [3, 4, 1, 2]]
    assert result({"type": "sudoku", "grid": "1" + "." * 15}, params={"initial": other})["solution"][0][0] == 1


@pytest.mark.parametrize("seed", range(8))
def test_colourings_against_brute_force(seed):
    graph = nx.gnp_random_graph(7, 0.3 + seed / 16, seed)

    def count(colors):
        colorings = itertools.product(range(colors), repeat=7)
        return sum(all(color[a] != color[b] for a, b in graph.edges) for color in colorings)

    fewest = next(colors for colors in range(1, 8) if count(colors))
    for algorithm in [*COMPLETE, "generate_and_test"]:
        found = result(coloring(graph), algorithm)
        assert (found["outcome"], found["objective"], found["bound"]) == ("optimal", fewest, fewest)
        assert colors_used(graph, found["solution"]) == set(range(fewest))
        assert len(
            result(coloring(graph, colors=3), algorithm, {"solutions": 3**7}, nodes=10**6)["solutions"]
        ) == count(3)


@pytest.mark.parametrize("propagation", ["none", "forward_checking", "arc_consistency"])
@pytest.mark.parametrize("ordering", ["given", "fewest_values", "weighted"])
def test_a_graph_without_triangles_can_need_four_colours(propagation, ordering):
    params = {"propagation": propagation, "ordering": ordering}
    found = result(coloring(nx.mycielski_graph(4)), "backtracking", params, nodes=10_000)
    assert (found["outcome"], found["objective"]) == ("optimal", 4)


@pytest.mark.parametrize("seed", range(4))
def test_min_conflicts_goes_on_repairing_as_colours_are_taken_away(seed):
    """Propagating a lower ceiling once overwrote the assignment, and the search stalled at its first few colourings."""
    graph = nx.gnp_random_graph(125, 0.5, 1)
    found = result(coloring(graph), "min_conflicts", seed=seed, nodes=20_000)
    assert found["outcome"] == "feasible" and found["bound"] <= found["objective"] <= 19
    assert len(colors_used(graph, found["solution"])) == found["objective"]


def test_a_start_with_colours_to_spare_is_bettered_at_once():
    """It was once taken only as a hint, so that a small budget gave no colouring at all."""
    graph = nx.gnp_random_graph(60, 0.1, 1)
    found = result(coloring(graph), params={"initial": [[node, node] for node in graph]}, nodes=1)
    assert len(colors_used(graph, found["solution"])) == found["objective"] <= max(dict(graph.degree).values()) + 1


def test_a_colouring_as_small_as_a_clique_ends_the_search():
    start = [[node, node // 20] for node in range(40)]
    job = solve(coloring(nx.complete_bipartite_graph(20, 20)), "generate_and_test", {"initial": start}, nodes=1_000)
    assert (job["result"]["outcome"], job["stats"]["stop_reason"]) == ("optimal", "completed")


@pytest.mark.parametrize("seed", range(3))
def test_fewest_values_chooses_among_hundreds_of_variables_as_a_plain_search_does(seed):
    graph, rng = nx.gnm_random_graph(300, 620, seed), random.Random(seed)
    domains = {node: set(rng.sample(range(5), rng.choice([3, 3, 3, 4]))) for node in graph}

    def plain(domains, assigned):
        if len(assigned) == len(graph):
            return assigned
        node = min(domains.keys() - assigned.keys(), key=lambda node: (len(domains[node]), node))
        for value in sorted(domains[node]):
            left = domains | {other: domains[other] - {value} for other in graph[node]}
            if found := plain(left, assigned | {node: value}):
                return found
        return None

    problem = {
        "type": "constraints",
        "variables": {f"v{node}": {"values": list(values)} for node, values in domains.items()},
        "constraints": [f"v{a} != v{b}" for a, b in graph.edges],
    }
    params = {"propagation": "forward_checking", "ordering": "fewest_values"}
    found = result(problem, "backtracking", params, nodes=10**6)
    assert found["solution"] == {f"v{node}": value for node, value in plain(domains, {}).items()}


def test_dimacs_files_as_they_come():
    text = "\ufeffc a triangle\r\n\r\nP EDGE 4 3\r\ne\t1 2\r\ne 2 1\r\ne 2 3\r\nE 3 2\r\ne 1 3\r\ne 3 1\r\n"
    found = result({"type": "coloring", "dimacs": text})
    assert [node for node, _ in found["solution"]] == [1, 2, 3, 4] and found["objective"] == 3


def test_small_and_impossible_graphs():
    assert result({"type": "coloring", "edges": []})["objective"] == 0
    assert result({"type": "coloring", "edges": [[1, "1"]], "colors": 2})["solution"] == [[1, 0], ["1", 1]]
    assert "to itself" in solve({"type": "coloring", "edges": [["a", "b"], ["b", "b"]]})["warnings"][0]
    job = solve(coloring(nx.complete_graph(30), colors=29))
    assert job["result"]["outcome"] == "infeasible" and "30 nodes are all neighbours" in job["warnings"][0]


@pytest.mark.parametrize(
    ("problem", "pointer", "words"),
    [
        (cryptarithm("SEND + MORE"), "/equation", "both sides"),
        (cryptarithm("A + = B"), "/equation", "Character 5"),
        (cryptarithm("A / B = C"), "/equation", "Character 3"),
        (cryptarithm("A = B = C"), "/equation", "Character 7"),
        ({"type": "sudoku", "grid": "." * 80}, "/grid", "not 80"),
        ({"type": "sudoku", "grid": "x" + "." * 80}, "/grid", "Character 1"),
        ({"type": "sudoku", "grid": [[0] * 4] * 3 + [[0, 5, 0, 0]]}, "/grid/3/1", "at most 4"),
        ({"type": "coloring", "edges": [[1, 2], [3]]}, "/edges/1", "[from, to]"),
        ({"type": "coloring", "edges": [[1, 2.5]]}, "/edges/0/1", "string or an integer"),
        ({"type": "coloring", "dimacs": "p edge 3 5\ne 1 2\n"}, "/dimacs", "declares 5 edges"),
        ({"type": "coloring", "dimacs": "p edge 3 1\ne 1 4\n"}, "/dimacs", "Line 2"),
        ({"type": "coloring", "dimacs": "p edge 999999999999 0"}, "/dimacs", "does not fit"),
    ],
)
def test_bad_input_is_refused_with_its_place(problem, pointer, words):
    place, detail = refusal(problem)
    assert place == "/problem" + pointer and words in detail
