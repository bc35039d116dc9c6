import { s } from "../lib/dom.js";
import { withChoice } from "./spots.js";
import { movesAlong, squares } from "./squares.js";

const CROWN = "M35 61l-3-21 10 8 8-13 8 13 10-8-3 21z";

export function checkers(scene) {
  const pieces = new Map();
  for (const side of scene.state.position.split(":").slice(1)) {
    for (const [, king, square] of side.matchAll(/(K?)(\d+)/g)) pieces.set(square, piece(side[0], king));
  }
  const game = {
    name: (row, column) => ((row + column) % 2 ? String(4 * row + (column >> 1) + 1) : null),
    route: (move) => move.match(/\d+/g) ?? [],
    caption: (name) => name,
    pieces,
    flipped: scene.seat === 0,
    marksStarts: scene.state.moves.some((move) => move.includes("x")), // A forced capture is easy to miss.
  };
  return withChoice([], (picked, choose) =>
    squares(scene, game, picked, (next) => {
      const [move] = movesAlong(next, scene.state.moves, game.route);
      if (move) scene.onMove(move);
      else choose(next);
    }),
  );
}

function piece(side, king) {
  const colour = side === "B" ? "black" : "white";
  const centre = { cx: 50, cy: 50 };
  const draw = () => [
    s(`circle.stone.${colour}`, { ...centre, r: 37 }),
    s(`circle.groove.${colour}`, { ...centre, r: 27 }),
    king && s("path.crown", { d: CROWN }),
  ];
  return { label: `${colour} ${king ? "king" : "man"}`, draw };
}
