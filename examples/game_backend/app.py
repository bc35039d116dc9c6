"""A Connect Four site that has no rules and no search of its own: deepen supplies both.

With `deepen serve` running: flask --app examples/game_backend/app.py run
"""

import os
import secrets
from typing import Any

import flask
from flask.typing import ResponseReturnValue

from deepen_client import Client, Error

THINKING_MS, DEADLINE_MS = 200, 2_000
PATIENCE_S = 5

app = flask.Flask(__name__)
app.secret_key = os.environ.get("SECRET_KEY") or secrets.token_hex()
app.config["SESSION_COOKIE_SAMESITE"] = "Lax"
deepen = Client(os.environ.get("DEEPEN_URL", "http://127.0.0.1:8080"), os.environ.get("DEEPEN_API_KEY"), retries=2)


def game(moves: list[str]) -> dict[str, Any]:
    return {"type": "game", "game": "connect_four", "moves": moves}


@app.get("/")
def board() -> ResponseReturnValue:
    # A game is nothing but its list of moves, which fits in the visitor's signed cookie.
    position = deepen.position(game(flask.session.get("moves", [])))
    return flask.render_template("board.html", state=position, level=flask.session.get("level", 4))


@app.post("/move")
def move() -> ResponseReturnValue:
    moves = [*flask.session.get("moves", []), flask.request.form["column"]]
    if deepen.position(game(moves)).payoffs is None:  # Raises `Error` if the move is not legal.
        job = deepen.solve(
            game(moves),
            params={"level": flask.session.get("level", 4)},
            budget={"time_ms": THINKING_MS, "deadline_ms": DEADLINE_MS},  # Urgent, so it waits for no long job.
            session=flask.session.setdefault("table", secrets.token_hex(16)),
            timeout=PATIENCE_S,
        )
        if job.status != "succeeded":
            raise Error(job.error or {"detail": "The search could not start in time."})
        moves.append(job.result["move"])
    flask.session["moves"] = moves  # Saved last, so that a failure leaves the visitor to move again.
    return flask.redirect("/", 303)


@app.post("/new")
def new_game() -> ResponseReturnValue:
    flask.session.update(moves=[], level=flask.request.form.get("level", 4, type=int))
    return flask.redirect("/", 303)


@app.errorhandler(Error)
def refused(error: Error) -> ResponseReturnValue:
    if error.status == 422:
        return error.errors[0]["detail"], 422, {"Content-Type": "text/plain; charset=utf-8"}
    app.logger.warning("deepen did not move: %s", error)
    return "Your opponent is away. Try again in a moment.", 503
