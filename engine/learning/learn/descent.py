"""Self-play by best-first minimax, in which every position that is expanded becomes a sample.

That is tree learning, as in TreeStrap (Veness et al., 2009) and Descent (Cohen-Solal, 2020). Each descent adds one node
to the tree. Positions on the line that was played learn their λ-return, so with one descent a move it is TD(λ).
At a chance node the return is corrected by the outcome's luck, which takes most of the noise out of it.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import cython

from engine.games.state import GameState
from engine.learning.actors import longest_episode
from engine.learning.mlp.model import value_count
from engine.learning.nnue.architecture import Architecture

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.games.evaluation import Evaluation
    from engine.games.features import Features
    from engine.games.game import CHANCE, HORIZON, MAX_PLAYERS, OVER, Game
    from engine.learning.learn.samples import POLICY_CHOICES, SampleBuffer
    from engine.memory import Block
    from engine.native import INFINITY, pow, scramble
    from engine.rng import Random

    Sample: Any
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.games.evaluation import Evaluation
    from cython.cimports.engine.games.features import Features
    from cython.cimports.engine.games.game import CHANCE, HORIZON, MAX_PLAYERS, OVER, Game
    from cython.cimports.engine.learning.learn.samples import POLICY_CHOICES, Sample, SampleBuffer
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY, pow, scramble
    from cython.cimports.engine.rng import Random

OPENING_PLIES = cython.declare(cython.const[cython.int], 4)

DescentNode: Any = cython.struct(
    move=cython.int,
    slot=cython.ushort,
    is_solved=cython.uchar,
    mover=cython.int,
    first_child=cython.int,
    child_count=cython.int,  # 0 until it is expanded.
    probability=cython.float,  # Of the move, if chance made it.
    sample=cython.pointer[Sample],
    values=cython.float[MAX_PLAYERS],  # Each player's expected payoff.
)

PlayedPly: Any = cython.struct(
    node=cython.int,
    key=cython.ulonglong,
    trace=cython.float,  # How far the rest of the game counts: λ, or 0 after an exploring move.
    expected=cython.float[MAX_PLAYERS],  # The values of the move, when it was chosen.
)


@dataclass(frozen=True)
class DescentSettings:
    descents: int  # For each move.
    trace_decay: float
    exploration: float  # The share of moves that are chosen with noise.
    discount: float  # For each ply. Below 1, a quick win is worth more, which gives a player who is ahead a direction.
    cells_show_chance: bool


@cython.final
@cython.cclass
class DescentActor:
    """Keeps one tree for a whole game. Each player maximises its own payoff, and chance averages."""

    game: Game
    features: Features
    evaluation: Evaluation
    samples: SampleBuffer
    budget: Budget
    rng: Random
    descents: cython.int
    trace_decay: cython.float
    exploration: cython.double
    discount: cython.float
    cells_show_chance: cython.bint
    is_relative: cython.bint
    has_policy: cython.bint
    payoff_scale: cython.double
    output_count: cython.int
    longest: cython.int
    node_storage: Block
    nodes: cython.pointer[DescentNode]
    node_count: cython.int
    last_sample: cython.longlong  # A game must not overwrite its own samples.
    storage: Block
    line: cython.pointer[PlayedPly]
    moves: cython.p_int
    path: cython.int[HORIZON]

    def __init__(
        self,
        start: GameState,
        architecture: Architecture,
        settings: DescentSettings,
        samples: SampleBuffer,
        budget: Budget,
        rng: Random,
    ) -> None:
        own = start.copy()
        self.game, self.features, self.samples, self.rng = own.game, own.features, samples, rng
        self.descents, self.trace_decay = settings.descents, settings.trace_decay
        self.exploration, self.discount = settings.exploration, settings.discount
        self.cells_show_chance, self.has_policy = settings.cells_show_chance, architecture.policy_row_count > 0
        self.is_relative, self.payoff_scale = architecture.is_relative, architecture.payoff_scale
        self.output_count, self.longest = value_count(self.game), min(longest_episode(self.game), HORIZON // 2 - 1)
        self.node_storage, self.storage = Block(budget), Block(budget)
        self.node_storage.require((1 + self.game.max_moves) * cython.sizeof(DescentNode))
        size = (self.longest + 1) * cython.sizeof(PlayedPly) + self.game.max_moves * cython.sizeof(cython.int)
        self.line = cython.cast(cython.pointer[PlayedPly], self.storage.require(size))
        self.moves = cython.cast(cython.p_int, self.line + self.longest + 1)

    def play(self, model: Any, budget: Budget, most_games: cython.longlong, positions: cython.int) -> int:
        """Play whole games until they have given this many samples. Return how many games."""
        self.evaluation, self.budget = model.evaluation(self.features), budget
        self.game.attach(budget)
        enough: cython.longlong = self.samples.added + positions
        games: cython.int = 0
        with cython.nogil:
            while games < most_games and self.samples.added < enough and self.play_game():
                games += 1
        return int(games)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def play_game(self) -> cython.bint:
        """Return false if the budget ended first. A game that is too long, or fills its memory, is cut short."""
        self.nodes = cython.cast(cython.pointer[DescentNode], self.node_storage.data)
        self.node_count, self.last_sample = 1, self.samples.added + self.samples.capacity // 2
        self.estimate(self.nodes)
        root: cython.int = 0
        length: cython.int = 0
        while self.nodes[root].mover != OVER and length < self.longest and self.search(root, length):
            root = self.choose(root, length)
            self.game.play(self.nodes[root].move)
            length += 1

        ply: cython.int
        player: cython.int
        for ply in range(length - 1, -1, -1):
            self.game.undo()
            played = self.line + ply
            for player in range(self.game.players):
                surprise = self.nodes[root].values[player] - played.expected[player]
                self.nodes[played.node].values[player] += played.trace * self.discount * surprise
            root = played.node
        for root in range(self.node_count):
            if self.nodes[root].sample != cython.NULL:
                self.write_targets(self.nodes + root)
        return self.budget.alive()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def search(self, root: cython.int, root_ply: cython.int) -> cython.bint:
        """Grow the tree below `root`, and return whether that has children."""
        has_room: cython.bint = True
        for _ in range(self.descents):
            if self.nodes[root].is_solved or not has_room:
                break
            depth: cython.int = 0
            self.path[0] = root
            while self.nodes[self.path[depth]].child_count:
                self.path[depth + 1] = self.select(self.nodes + self.path[depth])
                depth += 1
                self.game.play(self.nodes[self.path[depth]].move)
            leaf = self.path[depth]
            has_room = self.nodes[leaf].is_solved or (root_ply + depth < 2 * self.longest and self.expand(leaf))
            while depth:
                self.game.undo()
                depth -= 1
                self.back_up(self.nodes + self.path[depth])
        return self.nodes[root].child_count > 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def expand(self, index: cython.int) -> cython.bint:
        """Evaluate every move of the game's position, and record it as a sample. Return false if there is no room."""
        is_chance: cython.bint = self.nodes[index].mover == CHANCE
        is_blind: cython.bint = is_chance and not self.cells_show_chance  # The network would value every outcome alike.
        count: cython.int = 1
        if is_blind:
            self.moves[0] = self.game.random_outcome(self.rng)
        else:
            count = self.game.moves(self.moves)
        size: cython.size_t = (self.node_count + count) * cython.sizeof(DescentNode)
        if self.samples.added >= self.last_sample or not self.budget.alive() or not self.node_storage.make_room(size):
            return False
        self.nodes = cython.cast(cython.pointer[DescentNode], self.node_storage.data)
        node = self.nodes + index
        place: cython.int
        for place in range(count):
            if place & 63 == 63 and not self.budget.alive():
                return False
            child = self.nodes + self.node_count + place
            child.move = self.moves[place]
            child.probability = self.game.probability(child.move) if is_chance and not is_blind else 1
            child.slot = self.features.slot(child.move) if self.has_policy else 0
            self.game.play(child.move)
            self.estimate(child)
            self.game.undo()
        node.first_child, node.child_count = self.node_count, count
        self.node_count += count
        if is_chance or self.cells_show_chance or not self.game.has_chance:
            node.sample = self.samples.add(self.features)
        self.back_up(node)
        return True

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def estimate(self, node: cython.pointer[DescentNode]) -> cython.void:
        """Make `node` a leaf for the game's position."""
        payoffs = cython.declare(cython.double[MAX_PLAYERS])
        node.mover, node.child_count, node.sample = self.game.player(), 0, cython.NULL
        node.is_solved = node.mover == OVER
        if not node.is_solved:
            self.evaluation.expected_payoffs(payoffs)
        player: cython.int
        for player in range(self.game.players):
            node.values[player] = self.game.payoff(player) if node.is_solved else payoffs[player]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def back_up(self, node: cython.pointer[DescentNode]) -> cython.void:
        children = self.nodes + node.first_child
        player: cython.int
        place: cython.int
        node.is_solved = True
        for place in range(node.child_count):
            node.is_solved &= children[place].is_solved
        if node.mover == CHANCE:
            for player in range(self.game.players):
                node.values[player] = 0
                for place in range(node.child_count):
                    node.values[player] += children[place].probability * children[place].values[player]
            return
        best = self.nodes + self.best_child(node, False, 0)
        for player in range(self.game.players):
            node.values[player] = self.discount * best.values[player]
        if best.is_solved and best.values[node.mover] > 0 and not self.game.won_on_points:
            node.is_solved = True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def best_child(self, node: cython.pointer[DescentNode], unsolved: cython.bint, noise: cython.double) -> cython.int:
        best: cython.int = node.first_child
        highest: cython.double = -INFINITY
        index: cython.int
        for index in range(node.first_child, node.first_child + node.child_count):
            value: cython.double = self.nodes[index].values[node.mover] + (noise * self.rng.uniform() if noise else 0)
            if value > highest and not (unsolved and self.nodes[index].is_solved):
                best, highest = index, value
        return best

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def select(self, node: cython.pointer[DescentNode]) -> cython.int:
        """Return the child that a descent goes on to."""
        if node.mover != CHANCE:
            return self.best_child(node, True, 0)
        left = self.rng.uniform()
        index: cython.int = node.first_child
        while left >= self.nodes[index].probability and index + 1 < node.first_child + node.child_count:
            left -= self.nodes[index].probability
            index += 1
        return index

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def choose(self, root: cython.int, ply: cython.int) -> cython.int:
        """Return the child to play, having filled in `line[ply]`."""
        node, played = self.nodes + root, self.line + ply
        played.node, played.key, played.trace = root, 0, 1
        if node.mover == CHANCE:
            chosen = self.select(node)
        else:
            best = chosen = self.best_child(node, False, 0)
            is_opening: cython.bint = ply < OPENING_PLIES and not self.game.has_chance
            if self.is_repetition(ply) or self.rng.uniform() < (0.6 if is_opening else self.exploration):
                chosen = self.best_child(node, False, 2 * self.payoff_scale * pow(0.02, self.rng.uniform()))
            played.trace = self.trace_decay if chosen == best else 0
        player: cython.int
        for player in range(self.game.players):
            played.expected[player] = self.nodes[chosen].values[player]
        return chosen

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_repetition(self, ply: cython.int) -> cython.bint:
        """Say whether the network has seen this position earlier in the game. Greedy play would then go in circles."""
        sample = self.nodes[self.line[ply].node].sample
        if self.game.has_chance:
            return False
        inputs: cython.p_ushort = sample.inputs
        key: cython.ulonglong = sample.viewpoint
        index: cython.int
        for index in range(sample.input_count):
            key += scramble(inputs[index] + 1)
        self.line[ply].key = key
        for index in range(ply):
            if self.line[index].key == key:
                return True
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def write_targets(self, node: cython.pointer[DescentNode]) -> cython.void:
        sample = node.sample
        first: cython.int = sample.viewpoint if self.is_relative else 0
        index: cython.int
        for index in range(self.output_count):
            sample.targets[index] = node.values[(first + index) % self.game.players]
        if not self.has_policy or node.child_count == 1:
            return
        # A sampled softmax: the best move against a few of the others, so that a wide position costs no more.
        best = self.best_child(node, False, 0)
        sample.slots[0], sample.slot_count = self.nodes[best].slot, 1
        left: cython.int = node.child_count - 1
        for index in range(node.first_child, node.first_child + node.child_count):
            if index != best:
                if self.rng.below(left) < POLICY_CHOICES - sample.slot_count:
                    sample.slots[sample.slot_count] = self.nodes[index].slot
                    sample.slot_count += 1
                left -= 1
