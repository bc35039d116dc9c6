"""Variable-depth search for tours. Lin and Kernighan (1973); Kanellakis and Papadimitriou (1980) when asymmetric.

Removing a leg leaves a path from its free end (t2) to the anchor (t1). Each link of a chain joins the free end to a
candidate (t3), and removes a leg to free another city. The chain is cut where closing it would gain most.

    FLIP    t2 … t4 | t3 …                 becomes  t4 … t2  t3 …
    SHIFT   t2 … t5 | t6 … t3 | t4 …       becomes  t6 … t3  t2 … t5  t4 …      (Or-opt, of any length)
    TWIST   t2 … t6 | t5 … t3 | t4 …       becomes  t6 … t2  t3 … t5  t4 …

A shift reverses nothing, so it alone serves asymmetric tours. Most chains fail, so they are tried on a short list of
pieces of the tour, at a cost that does not depend on its size; only a chain that gains is made on the tour itself.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.memory import Block
    from engine.optimisation.domains.tsp.tour import Tour

    MAX_DEPTH: cython.int
    MAX_BREADTH: cython.int
    Piece: Any
    HamiltonianPath: Any
    PathPosition: Any
    ChainLink: Any
    RankedLinks: Any
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.optimisation.domains.tsp.tour import Tour

FLIP = cython.declare(cython.const[cython.int], 0)
SHIFT = cython.declare(cython.const[cython.int], 1)
TWIST = cython.declare(cython.const[cython.int], 2)


@cython.final
@cython.cclass
class LinKernighan:
    """Starts chains only from cities that are active: those whose legs have changed (Bentley's don't-look bits)."""

    if TYPE_CHECKING:  # Declared in lin_kernighan.pxd.
        paths: Any
        chain: Any

    def __init__(self, tour: Tour, budget: Budget) -> None:
        self.tour = tour
        self.budget = budget
        self.width = tour.cities.width
        self.block = Block(budget)
        self.queue = cython.cast(cython.p_int, self.block.require(tour.size * (cython.sizeof(cython.int) + 1)))
        self.active = cython.cast(cython.p_uchar, self.queue + tour.size)
        self.head = self.queued = 0

    def activate(self, city: cython.int) -> cython.void:
        if not self.active[city]:
            self.active[city] = True
            self.queue[self.tour.wrap(self.head + self.queued)] = city
            self.queued += 1

    def optimise(self, tolerance: cython.double, reach: cython.int) -> cython.double:
        """Improve the tour until no city is active or the budget ends, and return by how much.

        A link may join only cities that are within `reach` of each other along the tour.
        """
        self.reach = reach
        saved: cython.double = 0
        while self.queued and self.budget.spend():
            city = self.queue[self.head]
            self.head = self.tour.wrap(self.head + 1)
            self.queued -= 1
            self.active[city] = False
            if self.improve(city, 1, tolerance) or self.improve(city, -1, tolerance):
                saved += self.best_gain
        return saved

    def improve(self, city: cython.int, way: cython.int, tolerance: cython.double) -> cython.bint:
        """Look for a chain that begins by removing the leg to `city`, walking `way`, and make it if it gains."""
        self.anchor = self.tour.after(city, -way)
        if self.tour.is_fixed(self.anchor, city):
            return False
        self.origin, self.way = city, way
        self.candidates = self.tour.cities.arriving if way > 0 else self.tour.cities.leaving
        self.best_gain, self.best_depth = tolerance, 0
        self.paths[0].count = 1
        self.paths[0].pieces[0] = Piece(0, 1, self.tour.size)
        self.extend(0, city, self.tour.leg(self.anchor, city, way))
        if self.best_depth:
            self.commit()
        return self.best_depth > 0

    def extend(self, depth: cython.int, free_end: cython.int, gain: cython.double) -> cython.void:
        """Try the most promising links, a few near the start of a chain and then only one, until some chain gains."""
        choices = cython.declare(RankedLinks)
        choices.room, choices.count = max(1, MAX_BREADTH - 2 * depth), 0
        self.list_links(depth, free_end, gain, cython.address(choices))
        for choice in range(choices.count):
            if not self.budget.spend():
                return
            link = cython.address(choices.links[choice])
            self.chain[depth] = link[0]
            closed = link.gain - self.tour.leg(self.anchor, link.free_end, self.way)
            if closed > self.best_gain:
                self.best_gain, self.best_depth = closed, depth + 1
            if (
                depth + 1 < MAX_DEPTH
                and link.gain - self.candidates.lengths[link.free_end * self.width] > self.best_gain
            ):
                rearrange(
                    cython.address(self.paths[depth]), link, self.tour.size, cython.address(self.paths[depth + 1])
                )
                self.extend(depth + 1, link.free_end, link.gain)
            if self.best_depth:
                return

    def list_links(
        self, depth: cython.int, free_end: cython.int, gain: cython.double, choices: cython.pointer[RankedLinks]
    ) -> cython.void:
        link = cython.declare(ChainLink)
        path = cython.address(self.paths[depth])
        symmetric = self.tour.cities.symmetric
        for slot in range(free_end * self.width, (free_end + 1) * self.width):
            left = gain - self.candidates.lengths[slot]
            if left <= self.best_gain:  # The gain criterion: every improving chain has a rotation that passes it.
                return
            link.t3 = self.candidates.cities[slot]
            location = self.locate(path, link.t3)
            link.far = location.offset
            if symmetric and location.offset > 1 and location.before >= 0:
                link.kind, link.free_end, link.t4, link.t5 = FLIP, location.before, location.before, location.before
                link.gain = left + self.tour.cities.distance(location.before, link.t3)
                shortlist(choices, cython.address(link))
            if (depth == 0 or not symmetric) and location.after >= 0:
                link.t4 = location.after
                link.gain = left + self.tour.leg(link.t3, link.t4, self.way)
                self.list_shifts(path, link, choices)

    def list_shifts(
        self, path: cython.pointer[cython.const[HamiltonianPath]], link: ChainLink, choices: cython.pointer[RankedLinks]
    ) -> cython.void:
        """Joining the free end to t3 has closed a loop. List the ways to open it again from t4."""
        gain = link.gain
        for slot in range(link.t4 * self.width, (link.t4 + 1) * self.width):
            left = gain - self.candidates.lengths[slot]
            if left <= self.best_gain:
                return
            link.t5 = self.candidates.cities[slot]
            location = self.locate(path, link.t5)
            link.near = location.offset
            if location.offset >= link.far:
                continue
            if location.after >= 0:
                link.kind, link.free_end = SHIFT, location.after
                link.gain = left + self.tour.leg(link.t5, location.after, self.way)
                shortlist(choices, cython.address(link))
            if location.before >= 0 and self.tour.cities.symmetric:
                link.kind, link.free_end = TWIST, location.before
                link.gain = left + self.tour.cities.distance(link.t5, location.before)
                shortlist(choices, cython.address(link))

    def locate(self, path: cython.pointer[cython.const[HamiltonianPath]], city: cython.int) -> PathPosition:
        location = cython.declare(PathPosition)
        rank = self.tour.steps(self.origin, city, self.way)
        piece = cython.cast(cython.pointer[Piece], path.pieces)
        location.offset = 0
        inside = (rank - piece.first) * piece.step
        while cython.cast(cython.uint, inside) >= cython.cast(cython.uint, piece.length):
            location.offset += piece.length
            piece += 1
            inside = (rank - piece.first) * piece.step
        location.offset += inside
        if min(location.offset, self.tour.size - location.offset) > self.reach:
            return PathPosition(location.offset, -1, -1)
        location.before = self.tour.after(city, -piece.step * self.way) if inside else -1
        location.after = self.tour.after(city, piece.step * self.way) if inside + 1 < piece.length else -1
        if self.tour.has_fixed_legs:
            location.before = -1 if self.tour.is_fixed(city, location.before) else location.before
            location.after = -1 if self.tour.is_fixed(city, location.after) else location.after
        return location

    def commit(self) -> cython.void:
        free_end = self.origin
        self.activate(self.anchor)
        self.activate(free_end)
        for depth in range(self.best_depth):
            link = cython.address(self.chain[depth])
            if link.kind == SHIFT:
                self.tour.reverse(free_end, link.t5, self.way)
                self.tour.reverse(link.free_end, link.t3, self.way)
                self.tour.reverse(link.t5, link.free_end, self.way)
            else:
                self.tour.reverse(free_end, link.free_end, self.way)
                if link.kind == TWIST:
                    self.tour.reverse(link.t5, link.t3, self.way)
            free_end = link.free_end
            self.activate(link.t3)
            self.activate(link.t4)
            self.activate(link.t5)
            self.activate(free_end)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def shortlist(choices: cython.pointer[RankedLinks], link: cython.pointer[ChainLink]) -> cython.void:
    if choices.count < choices.room:
        choices.count += 1
    elif link.gain <= choices.links[choices.count - 1].gain:
        return
    slot = choices.count - 1
    while slot and choices.links[slot - 1].gain < link.gain:
        choices.links[slot] = choices.links[slot - 1]
        slot -= 1
    choices.links[slot] = link[0]


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def rearrange(
    path: cython.pointer[HamiltonianPath],
    link: cython.pointer[ChainLink],
    size: cython.int,
    out: cython.pointer[HamiltonianPath],
) -> cython.void:
    """Write the path as it is after a link, whose `far` and `near` are the offsets of t3 and t5."""
    out.count = 0
    if link.kind == FLIP:
        append(out, path, 0, link.far, True)
        append(out, path, link.far, size, False)
        return
    if link.kind == SHIFT:
        append(out, path, link.near + 1, link.far + 1, False)
        append(out, path, 0, link.near + 1, False)
    else:
        append(out, path, 0, link.near, True)
        append(out, path, link.near, link.far + 1, True)
    append(out, path, link.far + 1, size, False)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def append(
    out: cython.pointer[HamiltonianPath],
    path: cython.pointer[HamiltonianPath],
    begin: cython.int,
    stop: cython.int,
    backwards: cython.bint,
) -> cython.void:
    """Add the part of a path from offset `begin` up to `stop`."""
    low = out.count
    offset: cython.int = 0
    piece = cython.address(path.pieces[0])
    while offset < stop:
        skipped = max(0, begin - offset)
        length = min(piece.length, stop - offset) - skipped
        if length > 0:
            first = piece.first + piece.step * (skipped + length - 1 if backwards else skipped)
            out.pieces[out.count] = Piece(first, -piece.step if backwards else piece.step, length)
            out.count += 1
        offset += piece.length
        piece += 1
    high = out.count - 1
    while backwards and low < high:
        out.pieces[low], out.pieces[high] = out.pieces[high], out.pieces[low]
        low, high = low + 1, high - 1
