"""Small random problems, each with its objective written out in plain Python and its optimum by brute force."""

import itertools
import math

LOCAL = [
    "generate_and_test",
    "hill_climbing",
    "simulated_annealing",
    "local_beam",
    "genetic",
    "tabu",
    "iterated_local_search",
]


def points(rng, count):
    return [[rng.random(), rng.random()] for _ in range(count)]


def square(rng, size, symmetric=False, lowest=0):
    rows = [[rng.randint(lowest, 99) for _ in range(size)] for _ in range(size)]
    return [[rows[min(i, j)][max(i, j)] for j in range(size)] for i in range(size)] if symmetric else rows


def tour(rng, size, source, ends):
    """`source` is points, symmetric or asymmetric; `ends` is closed, open or fixed."""
    problem = {"type": "tsp", "start": rng.randrange(size), "closed": ends == "closed"}
    if ends == "fixed" and size > 1:
        problem["end"] = rng.choice([city for city in range(size) if city != problem["start"]])
    if source == "points":
        return problem | {"points": points(rng, size)}
    return problem | {"matrix": square(rng, size, source == "symmetric")}


def knapsack(rng, size):
    weights = [rng.randint(0, 30) for _ in range(size)]
    values = [max(0, weight + rng.randint(-6, 6)) for weight in weights]
    return {"type": "knapsack", "values": values, "weights": weights, "capacity": rng.randint(0, sum(weights) + 5)}


def assignment(rng, size, symmetric=(False, False)):
    flows, distances = (square(rng, size, each, lowest=-20) for each in symmetric)
    return {"type": "quadratic_assignment", "flows": flows, "distances": distances}


def sites(rng, size, facilities):
    weights = [rng.randint(0, 4) for _ in range(size)]
    return {"type": "facility_location", "points": points(rng, size), "weights": weights, "facilities": facilities}


def objective(problem, solution):
    """Check that a solution is valid, and return its objective."""
    match problem["type"]:
        case "tsp":
            cities = problem.get("points") or problem["matrix"]
            assert sorted(solution) == list(range(len(cities)))
            assert (solution[0], solution[-1]) == (problem.get("start", 0), problem.get("end", solution[-1]))
            closed = problem.get("closed", True) and len(cities) > 1
            legs = itertools.pairwise([*solution, solution[0]] if closed else solution)
            return sum(math.dist(cities[a], cities[b]) if "points" in problem else cities[a][b] for a, b in legs)
        case "knapsack":
            assert len(set(solution)) == len(solution)
            assert sum(problem["weights"][item] for item in solution) <= problem["capacity"]
            return sum(problem["values"][item] for item in solution)
        case "quadratic_assignment":
            assert sorted(solution) == list(range(len(problem["flows"])))
            pairs = itertools.product(enumerate(solution), repeat=2)
            return sum(problem["flows"][i][j] * problem["distances"][p][q] for (i, p), (j, q) in pairs)
    assert len(solution) == problem["facilities"]
    weighted = zip(problem["points"], problem["weights"], strict=True)
    return sum(weight * min(math.dist(point, site) for site in solution) ** 2 for point, weight in weighted)


def optimum(problem):
    match problem["type"]:
        case "tsp":
            start, end = problem["start"], [problem["end"]] if "end" in problem else []
            free = set(range(len(problem.get("points") or problem["matrix"]))) - {start, *end}
            return min(objective(problem, [start, *order, *end]) for order in itertools.permutations(free))
        case "knapsack":
            best = [0] * (problem["capacity"] + 1)
            for value, weight in zip(problem["values"], problem["weights"], strict=True):
                best = [
                    max(old, best[room - weight] + value) if room >= weight else old for room, old in enumerate(best)
                ]
            return best[-1]
        case "quadratic_assignment":
            return min(objective(problem, order) for order in itertools.permutations(range(len(problem["flows"]))))
    groupings = itertools.product(range(problem["facilities"]), repeat=len(problem["points"]))
    return min(objective(problem, _centres(problem, groups)) for groups in groupings)


def _centres(problem, groups):
    sums = [[0, 0, 0] for _ in range(problem["facilities"])]
    for (x, y), weight, group in zip(problem["points"], problem["weights"], groups, strict=True):
        sums[group] = [sums[group][0] + weight * x, sums[group][1] + weight * y, sums[group][2] + weight]
    return [[x / (mass or 1), y / (mass or 1)] for x, y, mass in sums]
