"""Sliding puzzles of any rectangle up to five by five, with any goal."""

import itertools

from engine.paths.domains.sliding_puzzle.pattern_database import database_for
from engine.paths.domains.sliding_puzzle.space import PatternSpace, SlidingSpace
from engine.paths.problem import PathProblem
from engine.paths.space import Space

Rows = list[list[int]]

LONGEST_SIDE = 5
HEURISTICS = ("misplaced", "manhattan", "pattern_database")
STEPS = ((-1, 0), (1, 0), (0, -1), (0, 1))  # In the order of `MOVES`.


class SlidingBoard:
    """Numbers the cells of a goal, and names each tile by the cell where it belongs.

    The numbering turns and flips the board until it is no taller than wide and the blank is near the top left. So all
    goals of one shape share a few pattern databases.
    """

    def __init__(self, goal: Rows) -> None:
        self.rows, self.columns = len(goal), len(goal[0])
        self.cells = self.rows * self.columns
        self.height, self.width = sorted((self.rows, self.columns))
        self.positions = min(self._numberings(), key=lambda order: [goal[r][c] for r, c in order].index(0))
        self.numbers = [goal[row][column] for row, column in self.positions]
        self.blank = self.numbers.index(0)

        cell_at = {position: cell for cell, position in enumerate(self.positions)}
        self.neighbours = [[cell_at.get((r + dr, c + dc), -1) for dr, dc in STEPS] for r, c in self.positions]
        transposed = [cell % self.width * self.width + cell // self.width for cell in range(self.cells)]
        symmetric = self.height == self.width and transposed[self.blank] == self.blank
        self.mirror = transposed if symmetric else list(range(self.cells))

    def _numberings(self) -> list[list[tuple[int, int]]]:
        orders = []
        for down, across in itertools.product((1, -1), repeat=2):
            rows, columns = range(self.rows)[::down], range(self.columns)[::across]
            if self.rows <= self.columns:
                orders.append([(row, column) for row in rows for column in columns])
            if self.rows >= self.columns:
                orders.append([(row, column) for column in columns for row in rows])
        return orders

    def places(self, tiles: Rows) -> list[int]:
        """Return the cell that each tile is in."""
        cell_of = {tiles[row][column]: cell for cell, (row, column) in enumerate(self.positions)}
        return [cell_of[number] for number in self.numbers]

    def distance(self, a: int, b: int) -> int:
        return abs(a // self.width - b // self.width) + abs(a % self.width - b % self.width)

    def is_solvable(self, places: list[int]) -> bool:
        """Each move swaps two tiles and takes the blank one step, so the two parities stay as alike as they start."""
        if self.height == 1:
            order = places[: self.blank] + places[self.blank + 1 :]
            return order == sorted(order)
        inversions = sum(a > b for a, b in itertools.combinations(places, 2))
        return inversions % 2 == self.distance(places[self.blank], self.blank) % 2

    def penalties(self, heuristic: str) -> Rows:
        most = 1 if heuristic == "misplaced" else self.cells
        cells = range(self.cells)
        return [[0 if tile == self.blank else min(most, self.distance(tile, cell)) for cell in cells] for tile in cells]


class SlidingProblem(PathProblem):
    kind = "sliding_puzzle"
    names_moves = True

    def __init__(self, board: SlidingBoard, tiles: Rows, heuristic: str) -> None:
        self.board, self.places, self.heuristic = board, board.places(tiles), heuristic

    def open_space(self, informed: bool) -> Space:
        board, solvable = self.board, self.board.is_solvable(self.places)
        space: Space
        if informed and solvable and self.heuristic == "pattern_database" and board.height > 1:
            space = PatternSpace(board, self.places, database_for(board.height, board.width, board.blank))
        else:
            space = SlidingSpace(board, self.places, board.penalties(self.heuristic))
        space.unsolvable = not solvable
        return space
