// A game that has no board of its own. Its `view` says how to draw it; without one, a view is guessed, or
// else its state is shown as arrays.

import { h } from "../lib/dom.js";
import { variables } from "../pictures/variables.js";
import { withGuessedView } from "./guessed-view.js";
import { linesBoard } from "./lines.js";
import { moveButtons } from "./moves.js";
import { captions, cardPlayedBy, hasDrawing, scores } from "./scores.js";
import { withChoice } from "./spots.js";
import { viewedBoard } from "./view.js";

export function described(given) {
  const drawable = (state) => (state && !hasDrawing(state.view) && withGuessedView(state)) || state;
  const scene = { ...given, state: drawable(given.state) };
  const { state, hint, onMove, showsAll } = scene;
  const earlier = drawable(scene.earlier)?.position?.state;
  const moves = typeof state.player === "number" && !showsAll ? state.moves : [];
  if (!hasDrawing(state.view)) {
    const values = state.position?.state;
    const clickOf = onMove && values && cellClicks(values, moves, onMove);
    return h("div.described", values && variables(values, { clickOf }), moveButtons(scene, moves));
  }
  const routeOf = new Map(state.moves.map((move, index) => [move, (state.clicks?.[index] ?? []).map(String)]));
  const endingAt = (route) => moves.filter((move) => routeOf.get(move).join(" ") === route.join(" "));
  const routes = onMove ? moves.map((move) => routeOf.get(move)) : [];
  const shown = new Set(captions(state, scene.sides).flatMap(({ value }) => value)); // A card is its own button.
  const drawBoard = state.view.lines ? linesBoard : state.view.board ? viewedBoard : undefined;
  return withChoice([], (picked, choose) => {
    const onRoute = (next) => {
      const begun = routes.filter((route) => next.every((key, step) => route[step] === key));
      if (next.length && begun.length === 1 && endingAt(next).length) onMove(endingAt(next)[0]);
      else choose(next);
    };
    const offered = [
      ...(picked.length ? endingAt(picked) : []),
      ...endingAt([]).filter((move) => !shown.has(cardPlayedBy(move))),
    ];
    return h(
      "div.described",
      drawBoard?.(state, { routes, hinted: routeOf.get(hint) ?? [], earlier, picked, onRoute }),
      state.view.labels && scores(scene),
      offered.length > 0 && moveButtons(scene, offered),
    );
  });
}

/** A move such as put(1,2) is also a click on that cell: of the array of its own name, or else of the only board. */
function cellClicks(values, moves, onMove) {
  const legal = new Set(moves);
  const boards = Object.values(values).filter((value) => Array.isArray(value?.[0]));
  const actions = [...new Set(moves.map((move) => move.split("(")[0]))];
  return (name, row, column) => {
    const move = `${boards.length === 1 && actions.length === 1 ? actions[0] : name}(${row},${column})`;
    return legal.has(move) ? () => onMove(move) : undefined;
  };
}
