"""Robot motion against a plain visibility graph on Shapely's predicates."""

import itertools
import math

import networkx as nx
import pytest
import shapely

from tests.support import refusal, result

SQUARE_ROBOT = [[0, 0], [1, 0], [1, 1], [0, 1]]


def box(left, bottom, right, top):
    return [[left, bottom], [right, bottom], [right, top], [left, top]]


def motion(obstacles, start, goal, **fields):
    return {"type": "motion", "obstacles": obstacles, "start": start, "goal": goal, **fields}


def star(rng, x, y, radius):
    """A polygon around a point, seldom convex."""
    reaches = [(math.tau * (i + rng.random()) / 6, radius * rng.uniform(0.3, 1)) for i in range(6)]
    return [[x + reach * math.cos(angle), y + reach * math.sin(angle)] for angle, reach in reaches][
        :: rng.choice([1, -1])
    ]


def grown(obstacle, robot):
    """Where the reference point may not be: an edge of each shape meets, or one shape holds a corner of the other."""
    edges = [list(itertools.pairwise([*shape, shape[0]])) for shape in (obstacle, robot)]
    sweeps = [[(x - a, y - b) for x, y in edge for a, b in other] for edge, other in itertools.product(*edges)]
    holding = [[(x - robot[0][0], y - robot[0][1]) for x, y in obstacle]]
    holding.append([(obstacle[0][0] - a, obstacle[0][1] - b) for a, b in robot])
    return [*(shapely.MultiPoint(sweep).convex_hull for sweep in sweeps), *map(shapely.Polygon, holding)]


def check_against_plain_search(problem, regions):
    forbidden = shapely.union_all(regions)
    inside = forbidden.buffer(-1e-7)
    shapely.prepare(inside)
    ends = [tuple(problem["start"]), tuple(problem["goal"])]
    pairs = list(itertools.combinations({*ends, *map(tuple, shapely.get_coordinates(forbidden).tolist())}, 2))
    peer = nx.Graph()
    peer.add_nodes_from(ends)
    for pair, blocked in zip(pairs, shapely.intersects(inside, shapely.linestrings(pairs)), strict=True):
        if not blocked:
            peer.add_edge(*pair, weight=math.dist(*pair))
    if inside.intersects(shapely.Point(ends[0])):
        assert refusal(problem)[0] == "/problem/start"
    elif nx.has_path(peer, *ends):
        found = result(problem, nodes=10**6)
        assert found["cost"] == pytest.approx(nx.shortest_path_length(peer, *ends, "weight")), problem
        assert not inside.intersects(shapely.LineString(found["path"]))
    else:
        assert result(problem, nodes=10**6)["outcome"] == "infeasible", problem


@pytest.mark.parametrize("has_robot", [False, True])
def test_concave_shapes_that_overlap(rng, has_robot):
    for _ in range(12):
        obstacles = [star(rng, rng.uniform(5, 35), rng.uniform(5, 35), 9) for _ in range(7)]
        robot = star(rng, 0, 0, 2) if has_robot else None
        regions = [part for shape in obstacles for part in (grown(shape, robot) if robot else [shapely.Polygon(shape)])]
        check_against_plain_search(motion(obstacles, [rng.uniform(0, 9), 3], [38, 36], robot=robot), regions)


def test_a_crowded_scene_in_which_most_corners_are_out_of_sight(rng):
    obstacles = [star(rng, rng.uniform(0, 60), rng.uniform(0, 60), rng.choice([1, 5])) for _ in range(60)]
    for _ in range(4):
        ends = [-6, rng.uniform(0, 60)], [rng.uniform(40, 66), rng.uniform(0, 60)]
        check_against_plain_search(motion(obstacles, *ends), list(map(shapely.Polygon, obstacles)))


def test_tiles_with_seams_and_corners_in_line(rng):
    for _ in range(80):
        spots = [(rng.randrange(7), rng.randrange(7)) for _ in range(14)]
        obstacles = [box(x, y, x + rng.randint(1, 2), y + rng.randint(1, 2)) for x, y in spots]
        start, goal = rng.sample([[x / 2, y / 2] for x in range(17) for y in range(17)], 2)
        check_against_plain_search(motion(obstacles, start, goal), list(map(shapely.Polygon, obstacles)))


@pytest.mark.parametrize(("angle", "scale", "shift"), [(0, 1, 0), (0.3, 1e-6, 0), (1, 1, 1e6), (2, 1e9, 0)])
def test_a_seam_is_closed_at_any_angle_and_scale(angle, scale, shift):
    def placed(x, y):
        cos, sin = math.cos(angle), math.sin(angle)
        return [shift + scale * (x * cos - y * sin), shift + scale * (x * sin + y * cos)]

    walls = [[placed(*corner) for corner in wall] for wall in (box(0, 0, 2, 1), box(0.5, -1, 1.5, 0))]
    found = result(motion(walls, placed(-1, 0), placed(3, 0)))
    assert found["cost"] == pytest.approx(scale * (1 + 2 * math.hypot(1.5, 1)))
    assert refusal(motion(walls, placed(1, 0), placed(3, 0)))[0] == "/problem/start"


def test_a_robot_passes_a_gap_that_it_fits_exactly():
    door = [box(2, 1, 3, 9), box(2, -9, 3, 0)]
    assert result(motion(door, [0, 0], [5, 0], robot=SQUARE_ROBOT))["cost"] == 5
    assert result(motion(door, [0, 0], [5, 0], robot=box(0, 0, 1, 1.001)))["cost"] > 18


def test_nothing_in_the_way_and_nowhere_to_go():
    assert result(motion([], [0, 0], [3, 4]))["path"] == [[0, 0], [3, 4]]
    assert result(motion([], [1, 1], [1, 1], robot=SQUARE_ROBOT))["path"] == [[1, 1]]
    assert result(motion([box(0, 0, 2, 2)], [5, 5], [1, 1]))["outcome"] == "infeasible"


@pytest.mark.parametrize(
    ("change", "pointer", "hint"),
    [
        ({"obstacles": [box(0, 0, 1, 1), [[0, 0], [2, 2], [2, 0], [0, 2]]]}, "/obstacles/1", "itself at [1, 1]"),
        ({"obstacles": [[[0, 0], [1, 1], [2, 2]]]}, "/obstacles/0", "no area"),
        ({"obstacles": [[[0, 0], [1, 1], [0, 0]]]}, "/obstacles/0", "no area"),
        ({"obstacles": [[[0, 0], [1, 1]]]}, "/obstacles/0", "from 3"),
        ({"obstacles": [[[0, 0], [1, 1e50], [2, 0]]]}, "/obstacles/0/1/1", "at most"),
        ({"robot": [[0, 0], [2, 2], [2, 0], [0, 2]]}, "/robot", "itself"),
        ({"robot": box(-5, -5, 1, 1)}, "/start", "collides"),
    ],
)
def test_refusals(change, pointer, hint):
    place, detail = refusal(motion([box(0, 0, 1, 1)], [5, 5], [9, 9]) | change)
    assert place == "/problem" + pointer and hint in detail
