// A chequered board on which a move is a route: a piece's square, then each square that it lands on.

import { range, s } from "../lib/dom.js";
import { spot, surface, hitArea } from "./spots.js";

const CELL = 100;

/**
 * `game` has `name(row, column)` (null for a square out of play), `pieces` (a Map from a square to { label, draw }),
 * `route(move)`, `flipped` and `caption(name, row, column)`. `picked` is the route so far, which `onRoute` extends.
 */
export function squares({ state, hint, lastMove, onMove }, game, picked, onRoute) {
  const routes = onMove ? state.moves.map(game.route) : [];
  const starts = new Set(routes.map((route) => route[0]));
  const following = routes.filter((route) => picked.length && picked.every((name, step) => route[step] === name));
  const landings = new Set(following.map((route) => route[picked.length]));
  const [last, hinted] = [game.route(lastMove), game.route(hint ?? "")];

  const square = (row, column) => {
    const name = game.flipped ? game.name(7 - row, 7 - column) : game.name(row, column);
    const [x, y] = [column * CELL, row * CELL];
    const shade = (row + column) % 2 ? "dark" : "light";
    const ground = s(`rect.square.${shade}`, { x, y, width: CELL, height: CELL });
    if (name === null) return ground;
    const piece = game.pieces.get(name);
    const next = landings.has(name) ? [...picked, name] : picked[0] === name ? [] : starts.has(name) && [name];
    const tint = picked.includes(name) ? "picked" : hinted.includes(name) ? "hinted" : last.includes(name) && "recent";
    const centre = { cx: x + CELL / 2, cy: y + CELL / 2 };
    return spot(
      name,
      `${name}: ${piece?.label ?? "empty"}${landings.has(name) ? ", move here" : ""}`,
      next && (() => onRoute(next)),
      ground,
      tint && s(`rect.tint.${tint}`, { x, y, width: CELL, height: CELL }),
      s(`text.corner.${shade}`, { x: x + 5, y: y + 18 }, game.caption(name, row, column)),
      piece && s("g", { transform: `translate(${x} ${y})` }, piece.draw()),
      landings.has(name) && s(`circle.${piece ? "capture" : "option"}`, { ...centre, r: piece ? 45 : 15 }),
      game.marksStarts && !picked.length && starts.has(name) && s("circle.movable", { ...centre, r: 44 }),
      hitArea(x, y, CELL),
    );
  };
  return surface(
    "chequered",
    [0, 0, 8 * CELL, 8 * CELL],
    range(8).map((row) => range(8).map((column) => square(row, column))),
  );
}

/** The legal moves whose route is exactly `picked`. */
export function movesAlong(picked, moves, route) {
  return moves.filter((move) => route(move).join() === picked.join());
}
