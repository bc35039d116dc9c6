"""The tapered sum of the terms, corrected by the network; and the terms of material."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.games.domains.chess.evaluation.network import SHIPPED, ListedPosition, TermNetwork
from engine.games.domains.chess.evaluation.terms import (
    MARGIN,
    PACKED,
    RESIGNATION,
    SCORE_SCALE,
    START,
    UNITS_PER_CENTIPAWN,
    Values,
    packed,
)
from engine.games.domains.chess.evaluation.weights import WEIGHTS, linear_values

if TYPE_CHECKING:
    from engine.games.domains.chess.attacks import (
        BISHOP,
        BLACK,
        KING,
        KNIGHT,
        PAWN,
        QUEEN,
        ROOK,
        WHITE,
        eastward,
        geometry,
        westward,
    )
    from engine.games.domains.chess.evaluation.pawns import score_passers, score_pawns
    from engine.games.domains.chess.evaluation.pieces import score_attack, score_pieces
    from engine.games.domains.chess.evaluation.view import (
        ALL,
        BOTH_SUMS,
        NETWORK_ONE,
        NETWORK_WIDTH,
        add_terms,
        distance,
        from_edge,
        term,
        weigh_units,
    )
    from engine.games.domains.chess.game import Chess
    from engine.games.evaluation import Evaluation
    from engine.native import fabs, lowest_bit, memcpy, memset, popcount, reverse_bytes, scramble

    ChessBoard: Any
    Geometry: Any
    ListedTerm: Any
    SideView: Any
else:
    from cython.cimports.engine.games.domains.chess.attacks import (
        BISHOP,
        BLACK,
        KING,
        KNIGHT,
        PAWN,
        QUEEN,
        ROOK,
        WHITE,
        Geometry,
        eastward,
        geometry,
        westward,
    )
    from cython.cimports.engine.games.domains.chess.board import ChessBoard
    from cython.cimports.engine.games.domains.chess.evaluation.pawns import score_passers, score_pawns
    from cython.cimports.engine.games.domains.chess.evaluation.pieces import score_attack, score_pieces
    from cython.cimports.engine.games.domains.chess.evaluation.view import (
        ALL,
        BOTH_SUMS,
        NETWORK_ONE,
        NETWORK_WIDTH,
        ListedTerm,
        SideView,
        add_terms,
        distance,
        from_edge,
        term,
        weigh_units,
    )
    from cython.cimports.engine.games.domains.chess.game import Chess
    from cython.cimports.engine.games.evaluation import Evaluation
    from cython.cimports.engine.native import fabs, lowest_bit, memcpy, memset, popcount, reverse_bytes, scramble

MATERIAL = cython.declare(cython.int, START["material"])
PAWN_COUNT = cython.declare(cython.int, START["pawn_count"])
BISHOP_PAIR = cython.declare(cython.int, START["bishop_pair"])
PIECE_WITH_PAWNS = cython.declare(cython.int, START["piece_with_pawns"])
OPPOSITE_BISHOPS = cython.declare(cython.int, START["opposite_bishops"])
BARREN_LEAD = cython.declare(cython.int, START["barren_lead"])
CORNERED_BARE_KING = cython.declare(cython.int, START["cornered_bare_king"])
PIECE_SQUARE = cython.declare(cython.int, START["piece_square"])
TEMPO = cython.declare(cython.int, START["tempo"])

TABLES = cython.declare(cython.pointer[Geometry], geometry())
FULL_MATERIAL = cython.declare(cython.const[cython.int], 62)  # Both sides' pieces, in pawns.
CERTAIN_WIN = cython.declare(cython.const[cython.int], 25)  # In steps of cornering. It outweighs the terms left out.
# Self-play resigns at such a lead, so beyond it the network has learnt nothing, and the sum takes over. In centipawns.
NETWORK_FADES = cython.declare(cython.double, RESIGNATION)
NETWORK_ENDS = cython.declare(cython.const[cython.double], 1_600)
UNITS = cython.declare(cython.double, UNITS_PER_CENTIPAWN)

PawnEntry: Any = cython.struct(
    key=cython.ulonglong,
    score=cython.longlong,
    passers=cython.ulonglong[2],
    sums=cython.short[BOTH_SUMS],
)
CachedScore: Any = cython.struct(check=cython.uint, score=cython.int)


@cython.final
@cython.cclass
class ChessEvaluation(Evaluation):
    chess: Chess
    values: cython.longlong[::1]
    has_network: cython.bint
    rows: cython.short[:, ::1]
    output_weights: cython.short[:, ::1]
    white: SideView
    black: SideView
    pawn_table: PawnEntry[512]  # Pawns and kings move seldom, so their terms are cached.
    scores: CachedScore[16384]  # Each iteration of a search meets the positions of the last.

    def __init__(self, game: Chess) -> None:
        super().__init__(game, unit="centipawns", margin=MARGIN, score_scale=SCORE_SCALE)
        self.chess = game
        self.values, self.has_network = PACKED, True
        self.rows, self.output_weights = SHIPPED

    def set_weights(self, weights: dict[str, float]) -> None:
        self.set_values(linear_values(WEIGHTS | weights))

    def set_values(self, values: Values, network: TermNetwork | None = None) -> None:
        self.values, self.has_network = packed(values), network is not None
        self.rows, self.output_weights = network or SHIPPED
        memset(self.pawn_table, 0, cython.sizeof(self.pawn_table))
        memset(self.scores, 0, cython.sizeof(self.scores))

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def evaluate(self) -> cython.double:
        board = cython.address(self.chess.now.board)
        cached = cython.address(self.scores[board.key & 16383])
        check: cython.uint = board.key >> 32 | 1
        if cached.check != check:
            cached.check, cached.score = check, self.score(board)
        return cached.score

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def score(self, board: cython.pointer[ChessBoard]) -> cython.int:
        white, black = cython.address(self.white), cython.address(self.black)
        self.view_both_sides(board)
        if can_force_mate(white, black) or can_force_mate(black, white):
            return cython.cast(cython.int, tapered(score_bare_king(white, black), phase(board)))
        pawns = self.pawn_entry()
        score = tapered(pawns.score + score_beyond_pawns(white, black, board.side), phase(board))
        trust: cython.double = min((NETWORK_ENDS - fabs(score)) / (NETWORK_ENDS - NETWORK_FADES), 1.0)
        if self.has_network and trust > 0:
            score += (-trust if board.side else trust) * self.correction(pawns, board)
        return cython.cast(cython.int, score)

    def list_terms(self) -> ListedPosition | None:
        """For learning: return the terms of the position, or None if it is one of mating a bare king."""
        board = cython.address(self.chess.now.board)
        white, black = cython.address(self.white), cython.address(self.black)
        self.view_both_sides(board)
        if can_force_mate(white, black) or can_force_mate(black, white):
            return None
        score_pawns(white, black)
        score_pawns(black, white)
        score_beyond_pawns(white, black, board.side)
        sides = listed_bytes(white), listed_bytes(black)
        return ListedPosition(sides[board.side], sides[1 - board.side], board.side, phase(board))

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def view_both_sides(self, board: cython.pointer[ChessBoard]) -> cython.void:
        view_side(board, WHITE, cython.address(self.white))
        view_side(board, BLACK, cython.address(self.black))
        apart: cython.bint = self.white.mirror != self.black.mirror
        self.white.piece_square = self.black.piece_square = PIECE_SQUARE + 6 * 64 * apart
        self.white.values = self.black.values = cython.address(self.values[0])

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def pawn_entry(self) -> cython.pointer[PawnEntry]:
        white, black = cython.address(self.white), cython.address(self.black)
        key = scramble(scramble(white.pieces[PAWN] + white.king) + black.pieces[PAWN] + black.king)
        entry = cython.address(self.pawn_table[key & 511])
        if entry.key != key:
            entry.key, entry.score = key, score_pawns(white, black) - score_pawns(black, white)
            entry.passers[WHITE], entry.passers[BLACK] = white.passers, black.passers
            memset(entry.sums, 0, cython.sizeof(entry.sums))
            self.add_listed_terms(entry.sums)
        white.passers, black.passers = entry.passers[WHITE], entry.passers[BLACK]
        return entry

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def add_listed_terms(self, sums: cython.p_short) -> cython.void:
        """Add each side's rows to its sums, and empty the lists."""
        rows = cython.address(self.rows[0, 0])
        add_terms(sums, rows, self.white.listed, self.white.last)
        add_terms(sums + NETWORK_WIDTH, rows, self.black.listed, self.black.last)
        self.white.last, self.black.last = self.white.listed, self.black.listed

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def correction(self, pawns: cython.pointer[PawnEntry], board: cython.pointer[ChessBoard]) -> cython.double:
        """Return what the network adds for the mover, in centipawns."""
        sums = cython.declare(cython.short[BOTH_SUMS])
        totals = cython.declare(cython.int[2])
        memcpy(sums, pawns.sums, cython.sizeof(sums))
        self.add_listed_terms(sums)
        mover, other = sums + NETWORK_WIDTH * board.side, sums + NETWORK_WIDTH * (1 - board.side)
        weigh_units(totals, mover, other, cython.address(self.output_weights[0, 0]))
        return (totals[1] + (cython.cast(cython.double, totals[0]) - totals[1]) * phase(board)) / NETWORK_ONE


@cython.cfunc
def listed_bytes(view: cython.pointer[SideView]) -> bytes:
    first: cython.pointer[ListedTerm] = view.listed
    return cython.cast(cython.p_char, first)[: (view.last - first) * cython.sizeof(ListedTerm)]  # type: ignore[no-any-return]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def tapered(score: cython.longlong, share: cython.double) -> cython.double:
    """Unpack a sum of values, and return centipawns. `share` is the middlegame's."""
    middlegame: cython.int = cython.cast(cython.int, score)
    endgame: cython.int = score - middlegame >> 32
    return (endgame + (cython.cast(cython.double, middlegame) - endgame) * share) / UNITS


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def score_beyond_pawns(
    white: cython.pointer[SideView], black: cython.pointer[SideView], mover: cython.int
) -> cython.longlong:
    score: cython.longlong = score_material(white, black) - score_material(black, white)
    score += score_pieces(white, black) - score_pieces(black, white)
    score += score_attack(white, black) - score_attack(black, white)
    score += score_passers(white, black) - score_passers(black, white)
    return score + (-term(black, TEMPO, 1) if mover else term(white, TEMPO, 1))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def score_bare_king(white: cython.pointer[SideView], black: cython.pointer[SideView]) -> cython.longlong:
    score: cython.longlong = score_material(white, black) - score_material(black, white)
    return score + (score_mating_net(white, black) if white.material else -score_mating_net(black, white))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def phase(board: cython.pointer[ChessBoard]) -> cython.double:
    """From 1 with all the pieces on the board to 0 with none."""
    minors = popcount(board.kinds[KNIGHT] | board.kinds[BISHOP])
    material: cython.int = 3 * minors + 5 * popcount(board.kinds[ROOK]) + 9 * popcount(board.kinds[QUEEN])
    return min(material, FULL_MATERIAL) * (1.0 / FULL_MATERIAL)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def view_side(board: cython.pointer[ChessBoard], side: cython.int, view: cython.pointer[SideView]) -> cython.void:
    kind: cython.int
    for kind in range(KING + 1):
        squares = board.sides[side] if kind == ALL else board.sides[side] & board.kinds[kind]
        view.pieces[kind] = reverse_bytes(squares) if side else squares
        view.attacks[kind] = 0
    view.king = lowest_bit(view.pieces[KING])
    view.mirror = 7 if view.king & 7 < 4 else 0
    west, east = westward(view.pieces[PAWN]) << 8, eastward(view.pieces[PAWN]) << 8
    view.attacks[PAWN], view.attacks[KING] = west | east, TABLES.reach[view.king].king
    view.attacks[ALL] = view.attacks[PAWN] | view.attacks[KING]
    view.attacked_twice = west & east | view.attacks[PAWN] & view.attacks[KING]
    minors = popcount(view.pieces[KNIGHT] | view.pieces[BISHOP])
    view.material = 3 * minors + 5 * popcount(view.pieces[ROOK]) + 9 * popcount(view.pieces[QUEEN])
    view.force = view.attackers = 0
    view.last = view.listed


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def score_material(own: cython.pointer[SideView], other: cython.pointer[SideView]) -> cython.longlong:
    pawns, bishops = popcount(own.pieces[PAWN]), popcount(own.pieces[BISHOP])
    score: cython.longlong = term(own, MATERIAL, pawns) + term(own, PAWN_COUNT + min(pawns, 8), 1)
    score += term(own, BISHOP_PAIR, bishops > 1)
    kind: cython.int
    for kind in range(KNIGHT, KING):
        count = popcount(own.pieces[kind])
        score += term(own, MATERIAL + kind - PAWN, count) + term(
            own, PIECE_WITH_PAWNS + kind - KNIGHT, count * (pawns - 5)
        )
    if bishops == 1 and popcount(other.pieces[BISHOP]) == 1:
        apart: cython.int = lowest_bit(own.pieces[BISHOP]) ^ lowest_bit(other.pieces[BISHOP]) ^ 56
        score += term(own, OPPOSITE_BISHOPS + (own.material + other.material == 6), pawns * ((apart ^ apart >> 3) & 1))
    if not pawns:
        lead = own.material - other.material
        if lead < 4 or (own.material == 6 and popcount(own.pieces[KNIGHT]) == 2):
            score += term(own, BARREN_LEAD, max(0, lead - popcount(other.pieces[PAWN])))
        elif other.material and not other.pieces[PAWN]:
            score += term(own, CORNERED_BARE_KING, cornering(own, other))
    return score


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def can_force_mate(own: cython.pointer[SideView], other: cython.pointer[SideView]) -> cython.bint:
    """Say whether the pieces alone can mate a bare king. Any term but the mating net's would then only distract."""
    return other.pieces[ALL] == other.pieces[KING] and own.material > 3 * max(1, min(popcount(own.pieces[KNIGHT]), 2))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def score_mating_net(own: cython.pointer[SideView], other: cython.pointer[SideView]) -> cython.longlong:
    steps: cython.int = CERTAIN_WIN + cornering(own, other)
    if own.material == 6 and own.pieces[KNIGHT]:  # Bishop and knight mate only in a corner of the bishop's colour.
        bishop: cython.int = lowest_bit(own.pieces[BISHOP])
        king: cython.int = other.king ^ 56 ^ 7 * ((bishop ^ bishop >> 3) & 1)
        steps += 3 * abs(7 - (king >> 3) - (king & 7))
    return term(own, CORNERED_BARE_KING, steps)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def cornering(own: cython.pointer[SideView], other: cython.pointer[SideView]) -> cython.int:
    """Count the steps by which the other king has been driven from the centre, and one's own has come near."""
    return 13 - 2 * (from_edge(other.king & 7) + from_edge(other.king >> 3)) - distance(own.king, other.king ^ 56)
