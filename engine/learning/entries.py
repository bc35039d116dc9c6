"""The registry entries of the algorithms that learn a game, or search with what was learnt."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from engine.algorithm import Algorithm, Need, Param, Preference
from engine.errors import Invalid
from engine.games.entries import (
    GAME,
    LEVEL,
    MODEL,
    NO_CHANCE,
    NOTHING_HIDDEN,
    ROOT_PARAMS,
    TOP,
    best_with_model,
    player_to_move,
)

READABLE = Need("a game whose positions a network can read", lambda problem: problem.spec.features is not None)
NUMBERED = Need(
    "a game whose moves can be numbered for a policy (td_learning does not)",
    lambda problem: problem.spec.features is not None and problem.features.slot_count > 0,
)

EARLIER_MODEL = replace(MODEL, summary="The id of a model to go on from. It is left as it is.")
TRACE_DECAY = Param(
    "trace_decay", "number", "λ: at 1 a position learns from the result alone, at 0 from the next estimate.", 0.8, 0, 1
)
LEARNING_RATE = Param("learning_rate", "number", "Adam's step at first; it falls as the budget is used.", 0.005, 0, 0.1)


def game_to_learn(problem: Any, params: Mapping[str, Any], limits: Any) -> None:
    if problem.game.is_over():
        raise Invalid("This game is over, so there is nothing to learn. Start from an earlier position.", "problem")


def _check_width(problem: Any, width: int) -> None:
    if width % 128:
        raise Invalid(f"The width is a multiple of 128, not {width}.")


def _check_learn(problem: Any, params: Mapping[str, Any], limits: Any) -> None:
    game_to_learn(problem, params, limits)
    model = params["model"]
    if model and model.kind == "learn" and params["width"] not in (None, model.width):
        raise Invalid(f"This model is {model.width} wide, and stays so. Leave width out.", "params", "width")


def _check_perceptron(problem: Any, params: Mapping[str, Any], limits: Any) -> None:
    game_to_learn(problem, params, limits)
    if (model := params["model"]) and model.kind not in ("self_play", "td_learning"):
        raise Invalid(f"This model comes from {model.kind}, so only that can go on from it.", "params", "model")


def _check_muzero(problem: Any, params: Mapping[str, Any], limits: Any) -> None:
    game_to_learn(problem, params, limits)
    if (model := params["model"]) and model.kind != "muzero":
        raise Invalid(f"This model comes from {model.kind}, so muzero cannot go on from it.", "params", "model")


PUCT = Algorithm(
    "puct",
    GAME,
    summary="AlphaZero's tree search: a learnt policy picks the moves to try, a learnt value replaces playouts.",
    guarantee="A legal move; `optimal` once the solver has proven the position.",
    citation="Rosin (2011); Silver et al. (2018)",
    search="engine.learning.puct:search",
    params=(
        replace(MODEL, summary="The id of a model of this game, from any learner.", required=True),
        Param("exploration", "number", "The weight of the policy against the values found.", 2.0, 0, 1e6),
        Param("temperature", "number", "0 plays the most visited move; 1 draws one by its visits.", 0, 0, 100),
        TOP,
        LEVEL,
        *ROOT_PARAMS,
    ),
    needs=(NOTHING_HIDDEN, READABLE),
    check=player_to_move,
    preferred=(
        Preference(3, "any game with a `model`"),
        best_with_model("puct"),
        Preference(
            30, "a game without chance, with a `model`", lambda problem, params, limits: not problem.game.has_chance
        ),
    ),
)

ALGORITHMS = (
    PUCT,
    Algorithm(
        "learn",
        GAME,
        summary="Makes the strongest player that it can from the rules: a quantised network, and the search for it.",
        guarantee="A model, whenever it is stopped. `nodes` counts games.",
        citation="Veness, Silver, Uther and Blair (2009); Nasu (2018); Cohen-Solal (2020)",
        search="engine.learning.learn.job:learn",
        params=(
            EARLIER_MODEL,
            Param(
                "width",
                "integer",
                "Units in a new network's first layer, a multiple of 128. By default the budget decides.",
                minimum=128,
                maximum=1024,
                check=_check_width,
            ),
            replace(
                LEARNING_RATE, summary="Adam's step at first. By default, less the more has been learnt.", default=None
            ),
        ),
        needs=(NOTHING_HIDDEN, READABLE),
        check=_check_learn,
        learns=True,
    ),
    Algorithm(
        "self_play",
        GAME,
        summary="Learns a policy and a value network by searching and playing against itself, as AlphaZero does.",
        guarantee="A model, whenever it is stopped. `nodes` counts games.",
        citation="Silver et al. (2018)",
        search="engine.learning.learners:self_play",
        params=(
            EARLIER_MODEL,
            Param("simulations", "integer", "How long each move of self-play is searched.", 32, 2, 100_000),
            TRACE_DECAY,
            LEARNING_RATE,
        ),
        needs=(NOTHING_HIDDEN, READABLE, NUMBERED),
        check=_check_perceptron,
        learns=True,
    ),
    Algorithm(
        "muzero",
        GAME,
        summary="Learns by self-play a model of the game itself, in which `puct` then plans without asking the rules.",
        guarantee="A model, whenever it is stopped. `nodes` counts games.",
        citation="Schrittwieser et al. (2020); Ye et al. (2021); Danihelka et al. (2022)",
        search="engine.learning.muzero.learner:muzero",
        params=(
            EARLIER_MODEL,
            Param("simulations", "integer", "How long each move of self-play is planned.", 32, 2, 100_000),
            Param(
                "planning",
                "string",
                "Whether self-play looks ahead by the `rules`, or in its own `model`.",
                "rules",
                choices=("rules", "model"),
            ),
            TRACE_DECAY,
            replace(LEARNING_RATE, default=0.002),
        ),
        needs=(NOTHING_HIDDEN, NO_CHANCE, READABLE, NUMBERED),
        check=_check_muzero,
        learns=True,
    ),
    Algorithm(
        "td_learning",
        GAME,
        summary="Learns a value network by TD(λ) while playing against itself, as TD-Gammon does.",
        guarantee="A model, whenever it is stopped. `nodes` counts games.",
        citation="Sutton (1988); Tesauro (1995)",
        search="engine.learning.learners:td_learning",
        params=(
            EARLIER_MODEL,
            Param("exploration", "number", "The share of random moves. Default 0.2, or 0.01 with chance.", None, 0, 1),
            TRACE_DECAY,
            LEARNING_RATE,
        ),
        needs=(NOTHING_HIDDEN, READABLE),
        check=_check_perceptron,
        learns=True,
    ),
)
