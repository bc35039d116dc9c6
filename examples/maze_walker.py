"""Walks a maze that the service never sees, asking an agent which way to go.

Start the service, and then:  python examples/maze_walker.py [URL] [online_dfs | lrta_star]
"""

import os
import sys

import requests

MAZE = [
    "#####################",
    "#S..#.......#.......#",
    "#.#.#.#####.#.#####.#",
    "#.#...#...#...#...#.#",
    "#.#####.#.#####.#.#.#",
    "#.......#.....#.#...#",
    "#######.#####.#.#####",
    "#...........#......G#",
    "#####################",
]
START, GOAL = (1, 1), (19, 7)
COMPASS = {"N": (0, -1), "E": (1, 0), "S": (0, 1), "W": (-1, 0)}


def walk(url: str = "http://127.0.0.1:8080", algorithm: str = "lrta_star") -> None:
    http = requests.Session()
    if key := os.environ.get("DEEPEN_API_KEY"):
        http.headers["Authorization"] = f"Bearer {key}"
    created = http.post(f"{url}/v1/agents", json={"algorithm": algorithm})
    created.raise_for_status()
    agent = f"{url}/v1/agents/{created.json()['id']}"

    (x, y), step, visited = START, 0, set()
    while True:
        percept = {
            "step": step,
            "state": [x, y],
            "actions": [name for name, (dx, dy) in COMPASS.items() if MAZE[y + dy][x + dx] != "#"],
            "goal": (x, y) == GOAL,
            "estimate": abs(GOAL[0] - x) + abs(GOAL[1] - y),
        }
        reply = http.post(f"{agent}/steps", json=percept)
        reply.raise_for_status()
        answer = reply.json()
        if answer["status"] != "exploring":
            break
        dx, dy = COMPASS[answer["action"]]
        x, y, step = x + dx, y + dy, step + 1
        visited.add((x, y))
    http.delete(agent)

    for y, row in enumerate(MAZE):
        print("".join("o" if cell == "." and (x, y) in visited else cell for x, cell in enumerate(row)))
    print(f"{algorithm}: {answer['status']} after {step} steps")


if __name__ == "__main__":
    walk(*sys.argv[1:])
