"""The registry entries of this family."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from engine.algorithm import Algorithm, Need, Param, Preference
from engine.errors import Invalid, quote, suggest
from engine.games.levels import FULL_STRENGTH
from engine.games.trial.choice import choice_for

GAME = ("game",)
LARGEST_WEIGHT = 1_000_000

NOTHING_HIDDEN = Need(
    "a position with nothing hidden",
    lambda problem: not problem.is_hidden,
    ", and would see what the mover cannot: use ismcts to play, or cfr to learn",
)
NO_CHANCE = Need("a game without chance", lambda problem: not problem.game.has_chance)
OPPOSED = Need(
    "one player, or two whose payoffs cancel", lambda problem: problem.game.zero_sum or problem.game.players == 1
)

TOP = Param("top", "integer", "How many of the best moves to list in `moves`.", 1, minimum=1)
LEVEL = Param("level", "integer", "From 1, a beginner, to 10, full strength.", FULL_STRENGTH, 1, FULL_STRENGTH)
PLAYOUT = Param(
    "playout",
    "string",
    "`heavy` uses what the game knows; `random` is uniform over the legal moves.",
    "heavy",
    choices=("heavy", "random"),
)


def _check_whole_turn(problem: Any, wanted: bool) -> None:
    if wanted and problem.is_hidden:
        raise Invalid("A move may show the mover something hidden, so ask for one move at a time.")


ROOT_PARAMS = (  # Of every search that is wrapped in `move_search`.
    Param(
        "moves", "names", "Search only these first moves.", check=lambda problem, sent: problem.read_root_moves(sent)
    ),
    Param(
        "whole_turn",
        "boolean",
        "List in `turn` the mover's moves until another player or chance is to move.",
        False,
        check=_check_whole_turn,
    ),
)
LEARNING_PLAYOUT = replace(
    PLAYOUT,
    summary=f"{PLAYOUT.summary[:-1]}; `mast` favours the moves that have done well in earlier playouts.",
    choices=(*PLAYOUT.choices, "mast"),
)
CUTOFF = Param(
    "cutoff",
    "string",
    "Ends a playout after a few moves, and scores it by the game's `evaluation` or by who had more moves (`mobility`).",
    "none",
    choices=("none", "mobility", "evaluation"),
)
SELECTION = Param(
    "selection",
    "string",
    "`grave` credits a move wherever it is played later. `auto` is `uct`, or RAVE where heavy playouts have priors.",
    "auto",
    choices=("auto", "uct", "grave"),
)
MODEL = Param(
    "model",
    "model",
    "The id of a learnt model, to stand in for the game's evaluation.",
    check=lambda problem, model: model.check_fits(problem),
)


def strongest(name: str) -> Preference:
    """The preference of every algorithm that a game's specification may name as its strongest."""
    summary = "a game whose specification names it"
    return Preference(10, summary, lambda problem, params, limits: problem.spec.strongest == name)


def best_with_model(name: str) -> Preference:
    """The preference of every algorithm that `learn` may find to play best with its model."""
    summary = "a `model` that played best with it"
    return Preference(40, summary, lambda problem, params, limits: getattr(params.get("model"), "search", None) == name)


def _chosen_by_trial(name: str) -> Preference:
    def when(problem: Any, params: Mapping[str, Any], limits: Any) -> bool:
        return (choice := choice_for(problem, params, limits)) is not None and choice.algorithm == name

    return Preference(12, "a described game whose trial it won", when)


def _settings_from_trial(problem: Any, params: Mapping[str, Any], limits: Any) -> Mapping[str, Any]:
    return choice.params if (choice := choice_for(problem, params, limits)) else {}


def player_to_move(problem: Any, params: Mapping[str, Any], limits: Any) -> None:
    """The `check` of every algorithm that picks a move. Those that count or learn may start with chance."""
    if problem.game.is_chance():
        example = problem.notation.name(problem.game.legal_moves()[0])
        raise Invalid(f"Chance is to move, not a player. Add its outcome to moves, such as {example!r}.", "problem")


def _check_mcts(problem: Any, params: Mapping[str, Any], limits: Any) -> None:
    player_to_move(problem, params, limits)
    if params["mobility_weight"] and params["cutoff"] != "none":
        raise Invalid("This needs playouts that run to the end, so leave out cutoff.", "params", "mobility_weight")


MCTS = Algorithm(
    "mcts",
    GAME,
    summary="Monte Carlo tree search: UCT or RAVE with a solver, for any number of players, with or without chance.",
    guarantee="Converges to best play; `optimal` once the solver has proven the position.",
    citation="Kocsis and Szepesvári (2006); Winands et al. (2008); Gelly and Silver (2011); Cazenave (2015)",
    search="engine.games.mcts.mcts:search",
    params=(
        Param("exploration", "number", "The weight of UCT's bonus for rarely tried moves.", math.sqrt(2), 0, 1e6),
        SELECTION,
        LEARNING_PLAYOUT,
        Param("decisive_moves", "boolean", "In a playout, take a win that is one move away.", False),
        CUTOFF,
        Param("mobility_weight", "number", "The share of a long playout's payoff that goes by mobility.", 0, 0, 1),
        Param("solver", "boolean", "Back up proven results, and stop once the position is solved.", True),
        Param("proof_depth", "integer", "How many plies the solver searches ahead from each leaf.", 0, 0, 4),
        TOP,
        LEVEL,
        *ROOT_PARAMS,
    ),
    needs=(NOTHING_HIDDEN,),
    check=_check_mcts,
    preferred=(Preference(4, "any game that it fits"), strongest("mcts"), _chosen_by_trial("mcts")),
    auto_params=_settings_from_trial,
)


def _check_weights(problem: Any, weights: Mapping[str, Any]) -> None:
    features = problem.spec.weights
    for name, weight in weights.items():
        if name not in features:
            hint = suggest(name, features) if features else "It has no linear evaluation."
            raise Invalid(f"This game has no feature {quote(name)}. {hint}", name)
        if type(weight) not in (int, float) or not abs(weight) <= LARGEST_WEIGHT:
            raise Invalid(f"A weight is a number within {LARGEST_WEIGHT:,} of zero, not {quote(weight)}.", name)


def _one_evaluation(problem: Any, params: Mapping[str, Any], limits: Any) -> None:
    player_to_move(problem, params, limits)
    if params["weights"] and params["model"]:
        raise Invalid("A model replaces the evaluation that weights adjust: send one of them.", "params", "weights")


WEIGHTS = Param(
    "weights",
    "object",
    "Selects the game's linear evaluation, with new weights for any of its features.",
    check=_check_weights,
)

PROGRESSIVE_DEEPENING = Algorithm(
    "progressive_deepening",
    GAME,
    summary="Alpha-beta, one ply deeper each time, with a transposition table, quiescence and an exact solver.",
    guarantee="The best move at the depth reached; `optimal` once the position is solved.",
    citation="Slate and Atkin (1977); Marsland and Campbell (1982); Plaat, Schaeffer, Pijls and de Bruin (1996)",
    search="engine.games.alphabeta.progressive_deepening:search",
    prepare="engine.games.alphabeta.deepening:load_evaluation",
    params=(
        Param("quiescence", "boolean", "Search on beyond the depth while moves are forced or noisy.", True),
        WEIGHTS,
        MODEL,
        TOP,
        LEVEL,
        *ROOT_PARAMS,
    ),
    needs=(NOTHING_HIDDEN, NO_CHANCE, OPPOSED),
    check=_one_evaluation,
    preferred=(
        Preference(6, "any game that it fits"),
        strongest("progressive_deepening"),
        best_with_model("progressive_deepening"),
        _chosen_by_trial("progressive_deepening"),
    ),
)

MINIMAX = Algorithm(
    "minimax",
    GAME,
    summary="Scores every line, to the budget's depth or the end of the game.",
    guarantee="The best move at that depth; `optimal` if every line was followed to its end.",
    citation="Shannon (1950)",
    search="engine.games.alphabeta.textbook.minimax:minimax",
    params=(TOP, *ROOT_PARAMS),
    needs=(NOTHING_HIDDEN, NO_CHANCE, OPPOSED),
    check=player_to_move,
)

ALPHA_BETA = Algorithm(
    "alpha_beta",
    GAME,
    summary="Minimax that skips the lines which cannot change the choice. Moves are tried in their given order.",
    guarantee="The same move and value as minimax.",
    citation="Knuth and Moore (1975)",
    search="engine.games.alphabeta.textbook.minimax:alpha_beta",
    params=(TOP, *ROOT_PARAMS),
    needs=(NOTHING_HIDDEN, NO_CHANCE, OPPOSED),
    check=player_to_move,
)

EXPECTIMINIMAX = Algorithm(
    "expectiminimax",
    GAME,
    summary="Minimax that averages over chance, one move deeper each time. `depth` counts the players' moves.",
    guarantee="The best expected payoff at the depth reached; `optimal` if every line was followed to its end.",
    citation="Michie (1966); Ballard (1983)",
    search="engine.games.alphabeta.expectiminimax:search",
    prepare="engine.games.alphabeta.deepening:load_evaluation",
    params=(WEIGHTS, MODEL, TOP, LEVEL, *ROOT_PARAMS),
    needs=(NOTHING_HIDDEN, OPPOSED),
    check=_one_evaluation,
    preferred=(
        Preference(5, "any game that it fits"),
        strongest("expectiminimax"),
        best_with_model("expectiminimax"),
        _chosen_by_trial("expectiminimax"),
        Preference(
            30,
            "a game of chance with a `model`",
            lambda problem, params, limits: "model" in params and problem.game.has_chance,
        ),
    ),
)


def _to_the_end(problem: Any, params: Mapping[str, Any], limits: Any) -> None:
    if limits.depth is not None:
        raise Invalid("This search goes to the end of the game, so it takes no depth.", "budget", "depth")


def _depth_is_given(problem: Any, params: Mapping[str, Any], limits: Any) -> None:
    if limits.depth is None:
        raise Invalid("perft counts the sequences of moves of one length: send it as depth.", "budget", "depth")


PERFT = Algorithm(
    "perft",
    GAME,
    summary="Counts the sequences of exactly `budget.depth` moves, to check a game's rules.",
    guarantee="The exact `count`, or null if the budget ends first.",
    citation="The custom of chess programmers",
    search="engine.games.alphabeta.textbook.perft:search",
    needs=(NOTHING_HIDDEN,),
    check=_depth_is_given,
)

DOUBLE_DUMMY = Algorithm(
    "double_dummy",
    GAME,
    summary="Solves trick play with open hands, by partition search with quick tricks. It uses one thread.",
    guarantee="The exact result, and `optimal`, unless the budget ends first.",
    citation="Ginsberg (1996); Chang (1996)",
    search="engine.games.domains.tricks.double_dummy:search",
    params=(TOP, *ROOT_PARAMS),
    needs=(Need("the game tricks", lambda problem: problem.spec.strongest == "double_dummy"), NOTHING_HIDDEN),
    check=_to_the_end,
    preferred=(Preference(10, "tricks, without a `depth`", lambda problem, params, limits: limits.depth is None),),
)

MAY_HIDE = Need("a game with hidden information, such as tricks", lambda problem: problem.may_hide)

AVERAGE_OVER_DEALS = Algorithm(
    "average_over_deals",
    GAME,
    summary="Searches each deal that fits as if all could see it (all when few, else a sample), and averages.",
    guarantee="The exact average if `completed` and `solved_exactly`. It assumes that the deal will be known in time.",
    citation="Levy (1989); Ginsberg (2001)",
    search="engine.games.determinisation.average_over_deals:search",
    params=(TOP, LEVEL, *ROOT_PARAMS),
    needs=(MAY_HIDE,),
    check=player_to_move,
    preferred=(Preference(2, "any game that it fits"), strongest("average_over_deals")),
)

ISMCTS = Algorithm(
    "ismcts",
    GAME,
    summary="Monte Carlo tree search over what the mover can know, with a new deal for each simulation.",
    guarantee="Its plan never rests on cards that the mover has not seen.",
    citation="Cowling, Powley and Whitehouse (2012)",
    search="engine.games.mcts.ismcts:search",
    params=(
        Param("exploration", "number", "The weight of the bonus for rarely tried moves.", 0.7, 0, 1e6),
        PLAYOUT,
        TOP,
        LEVEL,
        *ROOT_PARAMS,
    ),
    needs=(MAY_HIDE,),
    check=player_to_move,
    preferred=(
        Preference(1, "any game that it fits"),
        Preference(
            20,
            "a hidden position, unless its deals are quick to solve and no lower `level` is asked for",
            lambda problem, params, limits: (
                problem.is_hidden
                and (params.get("level", FULL_STRENGTH) != FULL_STRENGTH or not problem.can_solve_enough_worlds(limits))
            ),
        ),
    ),
)

MOST_REVIEWED_MOVES = 2_000


def _has_moves_to_review(problem: Any, params: Mapping[str, Any], limits: Any) -> None:
    if not 1 <= len(problem.history) <= MOST_REVIEWED_MOVES:
        count = f"1 to {MOST_REVIEWED_MOVES:,} moves, not {len(problem.history):,}"
        raise Invalid(f"review judges the moves of a game. Send a record or {count}.", "problem", "moves")
    if limits.clock_ms:
        raise Invalid("A clock is for choosing a move. Send time_ms for the whole review.", "budget", "clock_ms")


REVIEW = Algorithm(
    "review",
    GAME,
    summary="Judges each move of the problem's `moves` beside the best one that `auto` finds. They share the budget.",
    guarantee="A verdict for each move, as sound as the search that its share of the budget allows.",
    citation="Guid and Bratko (2006)",
    search="engine.review.search:search",
    params=(MODEL,),
    check=_has_moves_to_review,
)

ALGORITHMS: tuple[Algorithm, ...] = (
    MINIMAX,
    ALPHA_BETA,
    EXPECTIMINIMAX,
    PERFT,
    PROGRESSIVE_DEEPENING,
    MCTS,
    DOUBLE_DUMMY,
    AVERAGE_OVER_DEALS,
    ISMCTS,
    REVIEW,
)
