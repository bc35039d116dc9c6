"""Sheets of edges, places and distances, from the file to the answer."""

import itertools
import math
import random

import networkx as nx
import pytest

from service.cli.readers import read_source
from service.cli.readers.source import FileOptions
from service.cli.readers.text import Unreadable
from tests.clients.test_command_line import deepen, solved


def read(text, **hints):
    return read_source("sheet.csv", text.encode(), FileOptions(**hints), lambda _: None)


def problem(text, **hints):
    return read(text, **hints).request["problem"]


def sheet(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


@pytest.mark.parametrize("seed", range(5))
def test_one_way_and_reverse_columns_give_the_directed_graphs_answer(seed):
    rng = random.Random(seed)
    net = nx.MultiDiGraph()
    marked, costed = [("From", "To", "Time", "One-way")], [("source", "target", "cost", "reverse_cost")]
    for index in range(24):
        a, b = (index, (index + 1) % 8) if index < 8 else rng.sample(range(8), 2)
        minutes, mark = rng.randrange(200), rng.choice(["Yes", "", "no", "TRUE"] + ["-1"] * (index >= 8))
        marked.append((a, b, f"{minutes // 60}:{minutes % 60:02}", mark))
        a, b = (b, a) if mark == "-1" else (a, b)
        both_ways = mark in ("", "no")
        costed.append((a, b, minutes, minutes if both_ways else rng.choice([-1, ""])))
        net.add_weighted_edges_from([(a, b, minutes)] + [(b, a, minutes)] * both_ways)
    for rows, (start, goal) in itertools.product((marked, costed), [(5, 4), (7, 1)]):
        job = solved("--start", start, "--goal", goal, sent=sheet(rows))
        assert (job["result"]["cost"], job["warnings"]) == (nx.shortest_path_length(net, start, goal, "weight"), [])


@pytest.mark.parametrize(
    ("cells", "weights"),
    [(["0:05", "1:30", "26:00", "0"], [5, 90, 1560, 0]), (["0:05:00", "1:00:01.5"], [300, 3601.5])],
)
def test_durations_are_counted_in_their_last_part(cells, weights):
    assert problem(sheet((n, n + 1, cell) for n, cell in enumerate(cells)))["edges"]["weight"] == weights


def test_a_time_of_day_is_not_taken_for_the_weight():
    assert problem("from,to,leaves,toll\na,b,8:15,3\n")["edges"]["weight"] == [3]


@pytest.mark.parametrize(
    ("text", "columns", "named"),
    [
        ("Road ID,from,to,km,closed,note\n1,a,b,2,yes,wet\n", None, "column 'closed' is"),
        ("from,to,km,minutes,two-way\na,b,2,3,no\n", ["from", "to", "km"], "column 'two-way' is"),
        ("from,to,km,reverse minutes\na,b,2,3\n", None, "column 'reverse minutes' is"),
        ("a,b,1\nb,c,2,shut\nc,d,3\n", None, "column 4 is"),
        ("id,name,x,y,z,demand\n1,a,0,0,5,2\n", None, "columns 'z', 'demand' are"),
    ],
)
def test_an_unused_column_is_named(text, columns, named):
    (warning,) = read(text, columns=columns).warnings
    assert named in warning


def test_the_warning_reaches_the_job_and_the_terminal():
    words, text = ("--start", "a", "--goal", "b"), "from,to,km,closed\na,b,2,yes\n"
    assert "'closed'" in solved(*words, sent=text)["warnings"][0]
    assert "'closed'" in deepen("solve", *words, sent=text).stderr


@pytest.mark.parametrize("seed", range(3))
def test_places_and_their_table_give_the_best_tour_by_name(seed):
    rng = random.Random(seed)
    places = {name: (rng.randint(-50, 50), rng.randint(-50, 50)) for name in ["Mill", "Inn", "7", "Depot", "Öl", "x"]}
    top = rng.sample(list(places), len(places))

    def length(names):
        return sum(math.dist(places[a], places[b]) for a, b in itertools.pairwise(names))

    sheets = [
        [("Round 3",), ("Y (km)", "id", "Name", "X (km)"), *((y, 0, name, x) for name, (x, y) in places.items())],
        [("from/to", *top), *((a, *(length([a, b]) for b in top)) for a in places)],
    ]
    orders = [order for order in itertools.permutations(places) if order[0] == "Depot"]
    for text in map(sheet, sheets):
        tour = solved("--start", "Depot", sent=text)["result"]["solution"]
        assert tuple(tour) in orders
        assert length([*tour, "Depot"]) == pytest.approx(min(length([*order, "Depot"]) for order in orders))
        path = solved("--start", "Depot", "--goal", "7", sent=text)["result"]["solution"]
        assert length(path) == pytest.approx(min(length(order) for order in orders if order[-1] == "7"))
        assert " → ".join(path) in deepen("solve", "--start", "Depot", "--goal", "7", sent=text).stdout


@pytest.mark.parametrize(
    "text",
    [
        "name,lat,lon\nLima,-12.046,-77.043\nBern,46.948,7.447\n",
        "name,lat,lon\n,deg,deg\nLima,-1.2046E+01,-77.043\nBern,46.948,7.447\n",
        "Longitude;Latitude;City\n-77,043;-12,046;Lima\n7,447;46,948;Bern\n",
        "stop_id,stop_name,stop_lat,stop_lon,x,y\n1,Lima,12.046° S,77.043°W,1,2\n2,Bern,N46.948,7.447 E,3,4\n",
    ],
)
def test_degrees_become_longitude_then_latitude(text):
    assert problem(text) == {"type": "tsp", "metric": "haversine", "points": [[-77.043, -12.046], [7.447, 46.948]]}
    assert read(text).places == ["Lima", "Bern"]


@pytest.mark.parametrize(
    ("text", "matrix"),
    [
        (",A,B,C\nA,-,1,2\nB,3,x,4\nC,,6,\n", [[0, 1, 2], [3, 0, 4], [None, 6, 0]]),
        ("A,B,C\nA,0,1,2\nB,3,0,4\nC,5,6,0\n", [[0, 1, 2], [3, 0, 4], [5, 6, 0]]),
        ("0,1,2,3\n1,0,1,2\n2,3,0,4\n3,5,6,0\n", [[0, 1, 2], [3, 0, 4], [5, 6, 0]]),
        ("km,A,B,C\nA\nB,1\nC,2,3\n", [[0, 1, 2], [1, 0, 3], [2, 3, 0]]),
        (",A,B,C\nA,,1,2\nB,,,3\nC,,,\n", [[0, 1, 2], [1, 0, 3], [2, 3, 0]]),
        ("Times\n,x,y,Total\nx,,0:05,0:05\ny,1:00,,1:00\nTotal,1:00,0:05,\nFrom a survey\n", [[0, 5], [60, 0]]),
        (",MILL,INN\n,km,km\nMill,0,1\nInn,2,0\n", [[0, 1], [2, 0]]),
        (",from,to\nfrom,0,1\nto,2,0\n", [[0, 1], [2, 0]]),
    ],
)
def test_a_square_table_is_a_matrix(text, matrix):
    assert problem(text) == {"type": "tsp", "matrix": matrix}


def test_a_tour_avoids_an_empty_cell():
    result = solved(sent=",A,B,C\nA,0,9,\nB,1,0,9\nC,9,1,0\n")["result"]
    assert (result["solution"], result["objective"]) == (["A", "B", "C"], 27)


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("1,2,3\n2,3,5\n3,1,4\n", None),
        ("0,1,1\n1,2,3\n2,3,4\n3,4,1\n4,0,2\n", None),
        ("from,to,km,lat,lon\na,b,1,50,8\n", None),
        ("x,y,weight\na,b,1\n", None),
        ("x,y,weight\n1,2,1\n", ["x", "y", "weight"]),
        ("Depot,1,4\nMill,2,5\n", ["1", "2", "3"]),
    ],
)
def test_edges_are_not_taken_for_a_tour(text, columns):
    assert problem(text, columns=columns)["type"] == "graph"


def test_small_edge_lists_of_integers_are_never_a_tour():
    rng = random.Random(1)
    for _ in range(300):
        rows = [[rng.randrange(4) for _ in range(3)] for _ in range(rng.randint(1, 6))]
        text = sheet(rng.choice([[], [["from", "to", "km"]]]) + rows)
        assert list(map(list, zip(*problem(text)["edges"].values(), strict=True))) == rows


def test_columns_pick_the_names_and_the_coordinates():
    source = read("code,name,lat,lon,x,y\nA,Mill,1,2,3,4\n", columns=["code", "x", "y"])
    assert (source.places, source.request["problem"]["points"]) == (["A"], [[3, 4]])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("from,to,km,oneway\na,b,1,weekdays\n", "Line 2: one-way is yes.*'weekdays'"),
        ("a,b,0:05\nb,c,1:00:00\n", "not in one unit.*line 2"),
        ("a,b,0:05\nb,c,7\n", "not in one unit.*line 2"),
        ("Depot,0,0\nMill,4,3\nInn,0,3\n", "look like places"),
        ("1,565.5,575\n2,25.5,185\n", "look like places"),
        ("name,x,y\nA,0,0\nB,1,1\nA,2,2\n", "Lines 2 and 4 both have 'A'"),
        ("name,x,y\nA,0,0\nB,,1\nC,2,2\n", "Line 3 lacks a coordinate"),
        ("name,x,y\nA,0 km,900 m\n", "not in one unit"),
        ("name,x,y\nA,0,1,5\n", "Line 2 has more cells"),
        ("name,lat,lon\nA,151.2,-33.9\n", "Line 2: a latitude.*'151.2'"),
        ("name,lat,lon\nA,8 E,47 N\n", "Line 2: a longitude"),
        ("name,x1,y1,x2,y2\nA,0,0,1,1\n", "'x1', 'y1', 'x2', 'y2'.*--columns"),
        ("name,x,y\n", "no places"),
        (",A,B,C\nA,0,1,2\nB,1,0,3\nD,2,3,0\n", "Line 4 is for 'D', but no column is"),
        (",A,B,C\nA,0,1,2\nB,1,0,3\n", "column for 'C', but no row"),
        (",A,B,C\nA,0,1,5,2\nB,1,0,3\nC,2,3,0\n", "Line 2 has a cell in a column with no name"),
        (",A,B\nA,0,far\nB,1,0\n", "Line 2: the distance 'far'"),
        (",A,B\nA,0,-1\nB,1,0\n", "Line 2.*zero or more"),
        ("sep=,\n,,\n", "empty"),
    ],
)
def test_a_doubtful_sheet_is_refused_with_its_cause(text, cause):
    with pytest.raises(Unreadable, match=cause):
        read(text)


def test_an_unknown_place_is_refused_with_the_nearest_name():
    run = deepen("solve", "--start", "Depto", sent="name,x,y\nDepot,0,0\nMill,1,1\n")
    assert run.exit_code == 2 and "Depot" in run.stderr
