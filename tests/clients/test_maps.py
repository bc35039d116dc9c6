"""Map files, and the way from one and a sheet of stops to each van's round."""

import gzip
import json
import math

import networkx as nx
import osmium
import pytest

from service.cli.readers import read_source
from service.cli.readers.maps.osm_tags import speeds
from service.cli.readers.source import FileOptions
from service.cli.readers.text import Unreadable
from tests.clients.test_command_line import deepen, solved
from tests.clients.test_readers import read
from tests.support import result

STEP_M = 111.195  # A thousandth of a degree, at the equator.


def osm(nodes, ways):
    """`nodes` have x and y in thousandths of a degree, and tags. The ways come first, as Overpass may put them."""

    def tags(fields):
        return "".join(f'<tag k="{key}" v="{value}"/>' for key, value in fields.items())

    parts = [
        f'<way id="{n + 1}">{"".join(f"<nd ref={str(r)!r}/>" for r in refs)}{tags(t)}</way>'
        for n, (refs, t) in enumerate(ways)
    ]
    parts += [f'<node id="{n}" lon="{x / 1000}" lat="{y / 1000}">{tags(t)}</node>' for n, (x, y, t) in nodes.items()]
    return f'<?xml version="1.0"?><osm version="0.6">{"".join(parts)}</osm>'


def town(side):
    nodes = {1 + x * side + y: (x, y, {}) for x in range(side) for y in range(side)}
    streets = [[1 + x * side + y for y in range(side)] for x in range(side)]
    return nodes, [
        (refs, {"highway": "residential", "maxspeed": "36"}) for refs in [*streets, *zip(*streets, strict=True)]
    ]


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("highway=residential", (30, 30)),
        ("highway=footway", (0, 0)),
        ("highway=primary oneway=yes maxspeed=50", (50, 0)),
        ("highway=primary oneway=-1 maxspeed=30_mph", (0, 48.28)),
        ("highway=primary oneway=reversible", (0, 0)),
        ("highway=primary junction=roundabout maxspeed=10_knots", (18.52, 0)),
        ("highway=motorway maxspeed=none", (130, 0)),
        ("highway=motorway oneway=no maxspeed=signals", (110, 110)),
        ("highway=motorway_link maxspeed=70;50 maxspeed:backward=DE:zone:30", (50, 30)),
        ("highway=primary oneway=yes oneway:motorcar=no maxspeed=RO:urban", (50, 50)),
        ("highway=service access=private", (0, 0)),
        ("highway=service access=no motor_vehicle=destination", (15, 15)),
        ("highway=service vehicle=yes motorcar=no", (0, 0)),
        ("highway=service motor_vehicle:backward=no maxspeed=0", (15, 0)),
        ("highway=track", (0, 0)),
        ("highway=track motorcar=yes", (15, 15)),
    ],
)
def test_openstreetmap_tags(tags, expected):
    fields = {
        key: value.replace("_", " ") if key == "maxspeed" else value
        for key, value in (t.split("=") for t in tags.split())
    }
    assert speeds(fields) == pytest.approx(expected, abs=0.01)


def test_openstreetmap_as_xml_gzip_and_pbf(tmp_path):
    nodes = {
        1: (0, 0, {}),
        2: (1, 0, {}),
        3: (1, 1, {}),
        4: (0, 1, {}),
        5: (0, 2, {"barrier": "bollard"}),
        6: (0, 3, {}),
    }
    ways = [
        ([1, 2], {"highway": "primary", "oneway": "yes", "maxspeed": "36"}),
        ([2, 3, 4, 1, 99], {"highway": "living_street"}),
    ]
    text = osm(nodes, [*ways, ([4, 5, 6], {"highway": "service"})])
    with osmium.SimpleWriter(tmp_path / "map.pbf") as writer:
        osmium.apply(osmium.io.Reader(osmium.io.FileBuffer(text.encode(), "osm")), writer)
    graph = read(text, "map.osm")
    assert graph == read(gzip.compress(text.encode()), "-") == read((tmp_path / "map.pbf").read_bytes(), "-")
    assert graph["nodes"]["id"] == [1, 2, 3, 4]
    costs = result(graph | {"sources": [1, {"x": 0.001, "y": 0}]})["costs"]
    assert (costs[0][1], costs[1][0]) == pytest.approx((STEP_M / 10, 3 * STEP_M * 0.36), 1e-5)
    assert result(read(text, "map.osm", weight="length") | {"start": 1, "goal": 2})["cost"] == pytest.approx(
        STEP_M, 1e-5
    )


def test_a_place_never_snaps_to_a_road_that_leads_nowhere():
    nodes, ways = town(32)
    nodes |= {-1: (-1, 0, {}), -2: (-2, 0, {})}
    graph = read(
        osm(nodes, [*ways, ([1, -1], {"highway": "service", "oneway": "yes"}), ([-1, -2], {"highway": "service"})]),
        "a.osm",
    )
    assert result(graph | {"start": {"x": -0.002, "y": 0}, "goal": 2})["path"] == [1, 2]


@pytest.mark.parametrize(("crs", "distance"), [("epsg:4326", 1000 * STEP_M), ("EPSG:32632", 1)])
def test_graphml_as_osmnx_saves_it(crs, distance):
    streets = nx.MultiDiGraph(crs=crs)
    streets.add_nodes_from([(7, {"x": "0", "y": "0"}), (8, {"x": "5", "y": "0"})])
    streets.add_edges_from([(7, 8, {"length": "9.5", "travel_time": "1"}), (7, 8, {"length": "4", "travel_time": "3"})])
    text = "\n".join(nx.generate_graphml(streets))
    found = result(read(text, "-") | {"start": {"x": 0, "y": 1}, "goal": 8}, params={"edges": True})
    assert (found["cost"], found["edges"], found["snapped"][0]["distance"]) == (4, [1], pytest.approx(distance, 1e-5))
    assert result(read(text, "a.graphml", weight="travel_time") | {"sources": [7, 8]})["costs"] == [[0, 1], [None, 0]]


def feature(kind, coordinates, **properties):
    return {"type": "Feature", "properties": properties, "geometry": {"type": kind, "coordinates": coordinates}}


def collection(*features):
    return json.dumps({"type": "FeatureCollection", "features": features})


def test_geojson_lines_join_where_they_share_a_position():
    text = collection(
        feature("LineString", [[0, 0, 12], [0.001, 0, 15], [0.004, 0]], minutes=8),
        feature("MultiLineString", [[[0.001, 0], [0.001, 0.002]]], minutes="5", oneway="yes"),
        feature("Point", [1, 1]),
    )
    places = {"sources": [{"x": 0, "y": 0}, {"x": 0.001, "y": 0.002}]}
    assert result(read(text, "-") | places)["costs"] == [[0, pytest.approx(3 * STEP_M, 1e-5)], [None, 0]]
    assert result(read(text, "a.geojson", weight="minutes") | places)["costs"][0][1] == pytest.approx(7)


def test_a_maps_directions_are_honoured_or_named():
    line = collection(feature("LineString", [[0, 0], [1, 0]], cost=2, ONE_WAY="yes", reverse_cost=7))
    assert result(read(line, "a.geojson", weight="cost") | {"sources": [0, 1]})["costs"] == [[0, 2], [None, 0]]
    graphml = "\n".join(nx.generate_graphml(nx.Graph([(0, 1, {"weight": 2, "OneWay": 1, "reverse_cost": 7})])))
    for text, unused in (line, ["reverse_cost"]), (graphml, ["OneWay", "reverse_cost"]):
        warnings = read_source("-", text.encode(), FileOptions(), print).warnings
        assert sorted(warning.split("'")[1] for warning in warnings) == unused


def test_a_deleted_way_is_no_road():
    text = osm(*town(2)).replace('<way id="1"', '<way id="1" visible="false"')
    assert read(text, "a.osm")["edges"]["way"] == [2, 3, 4]


@pytest.mark.parametrize(
    ("name", "text", "options", "words"),
    [
        ("a.osm", osm(*town(2))[:-30], {}, "no whole OpenStreetMap file"),
        ("a.osm.pbf", b"\0\0\0\x0d\n\tOSMHeader\x18", {}, "no whole OpenStreetMap file"),
        ("a.osm", osm({1: (0, 0, {})}, []), {}, "no roads"),
        (
            "a.graphml",
            "<graphml><graph><edge source='a' target='b'/></graph></graphml>",
            {"weight": "km"},
            "No edge has a 'km'",
        ),
        ("a.graphml", "<graphml><graph>", {}, "line 1"),
        ("a.json", collection(feature("LineString", [[0, 0]])), {}, "Feature 0: a line is two"),
        ("a.json", collection(feature("LineString", [[5e5, 5e6], [0, 0]])), {}, "projected `crs`"),
        ("a.json", collection(feature("Point", [0, 0])), {}, "no lines"),
        ("a.csv", "from,to,km\na,b,1", {"weight": "km"}, "--columns"),
    ],
)
def test_faulty_maps(name, text, options, words):
    with pytest.raises(Unreadable, match=words):
        read(text, name, **options)


# A sheet of stops

SHEET = """Name;Latitude;Longitude;Crates;Window;Service (min)
Depot;0;0;;07:30-17:00;
Bakery;0,004;0;4;9:00 am - 9:30 am;10
Kiosk;0,004;0,004;5;10:00–11:00 / 14:00–15:00;
Mill;0;0,004;4;;
Piano shop;0,002;0,002;20;;
"""


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "town.osm").write_text(osm(*town(5)))
    (tmp_path / "stops.csv").write_text(SHEET, encoding="utf-8")
    return tmp_path


def test_from_a_map_file_to_each_vans_round(service, files):
    stored = deepen("store", "town.osm", "--url", service.url)
    assert stored.exit_code == 0 and "Turn restrictions" in stored.stderr
    flags = ["--vans", 2, "--capacity", 9, "--service", 5, "--nodes", 300, "--geojson", "rounds.geojson"]
    run = deepen("solve", "stops.csv", "--map", stored.stdout.strip(), "--url", service.url, *flags)
    assert run.exit_code == 3 and "Piano shop: Its `demand` is more than the `capacity`" in run.stdout
    assert "  09:00  Bakery\n" in run.stdout and "van 2: " in run.stdout
    features = json.loads((files / "rounds.geojson").read_text())["features"]
    lines = [each["geometry"]["coordinates"] for each in features if each["geometry"]["type"] == "LineString"]
    steps = [math.dist(a, b) for line in lines for a, b in zip(line, line[1:], strict=False)]
    assert steps == pytest.approx([0.001] * 24) and all(line[0] == line[-1] == [0, 0] for line in lines)
    assert {each["properties"].get("name") for each in features} == {None, "Bakery", "Kiosk", "Mill", "Piano shop"}


@pytest.mark.parametrize(
    ("flags", "objective"), [(["--map", "town.osm"], 1.6 * STEP_M), (["--speed", 36], 16 * STEP_M)]
)
def test_a_sheet_of_stops_needs_no_service(files, flags, objective):
    (files / "few.csv").write_text(
        "stop,lat,lon,from,to\nA,0,0,,\nB,0.004,0,9:00,9:10\nC,0.004,0.004,,9:30\nD,0,0.004,9h15,\n"
    )
    found = solved("few.csv", "--nodes", 100, *flags)["result"]
    assert found["objective"] == pytest.approx(objective, 1e-5)
    assert [(stop["id"], stop["start"] // 60) for stop in found["solution"]["routes"][0]["stops"]][::2] == [
        ("B", 540),
        ("D", 555),
    ]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("9:00 am - 9:30 am", "morning", "Line 3: A window is two clock times"),
        ("9:00 am - 9:30 am", "22:00-02:00", "closes before it opens"),
        ("9:00 am - 9:30 am", "2-4 pm", "am or pm"),
        ("Depot;0;0;", "Depot;0;0;3", "Name the depot with --start"),
        ("(min)", "(hours)", "in minutes"),
        ("Mill;0;", "Mill;1;", "'Mill' at 110.8 km"),
    ],
)
def test_doubts_about_a_sheet_of_stops_are_named(files, old, new, words):
    run = deepen("solve", "--map", "town.osm", "--nodes", 10, sent=SHEET.replace(old, new))
    assert words in run.stderr


@pytest.mark.parametrize(
    ("title", "cell", "fields"),
    [
        ("Opening hours", "9-10", {"windows": [[32_400, 36_000]]}),
        ("Latest arrival", "10", {"windows": [[None, 36_000]]}),
        ("Total weight (lb)", "10", {"demand": 10}),
        ("Service time in minutes", "10", {"service": 600}),
        ("km from depot", "10", {}),
        ("Time to unload", "10", {}),
        ("Service level", "10", {}),
    ],
)
def test_a_column_of_stops_is_read_by_its_whole_title(title, cell, fields):
    source = read_source("a.csv", f"name,x,y,{title}\nA,0,0,{cell}".encode(), FileOptions(has_stops=True), print)
    assert source.request["problem"]["stops"] == [{"id": "A", "at": {"x": 0, "y": 0}} | fields]
    assert (title in str(source.warnings)) == (not fields)


def test_demands_and_windows_are_never_taken_for_names():
    stops = read("demand,x,y,window\n0,0,0,8-9\n5,3,4,9-10", "a.csv", has_stops=True)["stops"]
    assert stops[1] == {"id": 2, "at": {"x": 3, "y": 4}, "demand": 5, "windows": [[32_400, 36_000]]}
    assert read("x,y,floor\n0,0,\n3,4,2", "a.csv")["points"] == [[0, 0], [3, 4]]


def test_what_a_depot_cannot_use_is_named():
    sheet = "name,x,y,window,service\nYard,0,0,,30\nMill,3,4,,\nGarage,6,8,7:00-7:30,\n"
    run = deepen("solve", "--vans", 1, "--goal", "Garage", "--nodes", 10, sent=sheet)
    assert "service time of 'Yard' is not used" in run.stderr and "window of 'Garage' is not used" in run.stderr


def test_a_fleets_map_may_be_directed(files):
    nodes = {"id": [0, 1, 2], "x": [0, 3, 0], "y": [0, 4, 4]}
    (files / "ring.json").write_text(json.dumps({"nodes": nodes, "edges": [[0, 1, 5], [1, 2, 3], [2, 0, 4]]}))
    (files / "two.csv").write_text("name,x,y\nYard,0,0\nMill,3,4\n")
    assert solved("two.csv", "--map", "ring.json", "--directed", "--nodes", 10)["result"]["objective"] == 12
    assert "--map names none" in deepen("solve", "two.csv", "--vans", 1, "--directed").stderr


def test_map_files_and_fleet_files_are_solved_as_they_are(files):
    assert solved("town.osm", "--start", "0,0", "--goal", 3)["result"]["path"] == [1, 2, 3]
    solomon = "C1\nVEHICLE\nNUMBER CAPACITY\n1 9\nCUSTOMER\n0 0 0 0 0 99 0\n1 3 4 6 50 60 2\n"
    assert "vehicle 1: 1 stop, load 6, distance 10" in deepen("solve", "--nodes", 10, sent=solomon).stdout
