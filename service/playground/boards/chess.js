import { h, s } from "../lib/dom.js";
import { withChoice } from "./spots.js";
import { movesAlong, squares } from "./squares.js";

const FOOT = "M25 88h50v-6a6 6 0 0 0-6-6H31a6 6 0 0 0-6 6z";
const jewel = (x, y) => `M${x - 4} ${y}a4 4 0 1 0 8 0a4 4 0 1 0-8 0z`;

// Each is drawn on a square of 100: its name, its body, and the lines cut into that.
const PIECES = {
  p: [
    "pawn",
    "M50 22a11 11 0 0 0-6 20c-5 2-7 5-7 9h7c0 10-4 18-11 25h34c-7-7-11-15-11-25h7c0-4-2-7-7-9a11 11 0 0 0-6-20z",
    "",
  ],
  r: ["rook", "M28 18h10v8h7v-8h10v8h7v-8h10v17l-7 6 3 35H32l3-35-7-6z", "M39 41h22"],
  n: [
    "knight",
    "M32 76c0-14 12-19 15-30-5 4-9 4-13 7-3 3-5 6-9 4-4-2-7-4-6-9 3-6 9-13 13-20l6-4 1-10 8 8c20 1 28 22 23 54z",
    "M37 35l2-2",
  ],
  b: [
    "bishop",
    `M50 20C39 28 33 36 33 45c0 6 3 10 8 13h-4v6h6c-1 5-5 9-9 12h32c-4-3-8-7-9-12h6v-6h-4c5-3 8-7 8-13 0-9-6-17-17-25z${jewel(50, 15)}`,
    "M55 35l-7 11",
  ],
  q: [
    "queen",
    `M31 76 18 34l16 18 0-28 11 25 5-30 5 30 11-25 0 28 16-18-13 42z${[
      [17, 30],
      [33, 20],
      [50, 15],
      [67, 20],
      [83, 30],
    ]
      .map((at) => jewel(...at))
      .join("")}`,
    "M36 67h28",
  ],
  k: [
    "king",
    "M31 76C27 65 18 58 19 47c2-12 18-14 26-5l2-14v-6h-7v-6h7V9h6v7h7v6h-7v6l2 14c8-9 24-7 26 5 1 11-8 18-12 29z",
    "M36 67h28M50 47v13",
  ],
};

export function chess(scene) {
  const name = (row, column) => "abcdefgh"[column] + (8 - row);
  const route = (move) => move.toLowerCase().match(/[a-h][1-8]/g) ?? [];
  const pieces = new Map();
  for (const [row, rank] of scene.state.position.split(" ")[0].split("/").entries()) {
    for (const [column, letter] of [...rank.replace(/\d/g, (run) => ".".repeat(run))].entries()) {
      if (letter !== ".") pieces.set(name(row, column), piece(letter));
    }
  }
  const caption = (square, row, column) => (row === 7 ? square[0] : "") + (column === 0 ? square[1] : "");
  const game = { name, route, pieces, caption, flipped: scene.seat === 1 };

  return withChoice([], (picked, choose) => {
    const onRoute = (next) => {
      const moves = movesAlong(next, scene.state.moves, route);
      if (moves.length === 1) scene.onMove(moves[0]);
      else choose(next);
    };
    const promote = (move) => h("button", { "data-key": move, onclick: () => scene.onMove(move) }, PIECES[move[4]][0]);
    const promotions = movesAlong(picked, scene.state.moves, route);
    return [
      squares(scene, game, picked, onRoute),
      promotions.length > 1 && h("div.row.below", "Promote to", promotions.map(promote)),
    ];
  });
}

function piece(letter) {
  const colour = letter === letter.toLowerCase() ? "black" : "white";
  const [name, body, cuts] = PIECES[letter.toLowerCase()];
  const draw = () =>
    s(`g.chessman.${colour}`, s("path", { d: body }), s("path", { d: FOOT }), s("path.cut", { d: cuts }));
  return { label: `${colour} ${name}`, draw };
}
