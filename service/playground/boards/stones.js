// The games in which a move puts a stone on an empty cell: tic-tac-toe, gomoku, Othello and Go.

import { h, range, s } from "../lib/dom.js";
import { passButton, spot, surface, hitArea } from "./spots.js";

const CELL = 100;
const LETTERS = "abcdefghijklmnopqrstuvwxyz";
const GO_LETTERS = "ABCDEFGHJKLMNOPQRST";
const LARGEST_ON_PAPER = 6;
const COLOURS = { X: "black", O: "white" };

export function mnk(scene) {
  const { rows } = scene.state.position;
  const onPaper = Math.max(rows.length, rows[0].length) <= LARGEST_ON_PAPER;
  return onPaper
    ? grid(scene, { kind: "paper", piece: crossOrNought, names: { X: "X", O: "O" } })
    : grid(scene, { kind: "wood" });
}

export function othello(scene) {
  const discs = scene.state.position.rows.join("");
  const tally = (symbol) => h(`span.tally.${COLOURS[symbol]}`, `${discs.split(symbol).length - 1} ${COLOURS[symbol]}`);
  return [
    grid(scene, { kind: "baize", marksMoves: true }),
    h("div.row.below", tally("X"), tally("O"), passButton(scene)),
  ];
}

export function go(scene) {
  const size = scene.state.position.rows.length;
  const naming = { letters: GO_LETTERS, rowName: (row) => size - row };
  return [grid(scene, { kind: "wood", ...naming }), h("div.row.below", passButton(scene))];
}

function grid({ state, seat, hint, lastMove, onMove }, look) {
  const { kind, piece = stone, names = COLOURS, letters = LETTERS, rowName = (row) => row + 1 } = look;
  const { rows } = state.position;
  const [across, down] = [rows[0].length, rows.length];
  const legal = new Set(onMove ? state.moves : []);
  const margin = Math.max(across, down) * 4.5;

  const cells = rows.flatMap((symbols, row) =>
    [...symbols].map((symbol, column) => {
      const move = letters[column] + rowName(row);
      const at = { cx: (column + 0.5) * CELL, cy: (row + 0.5) * CELL };
      return spot(
        move,
        `${move}: ${names[symbol] ?? "empty"}`,
        legal.has(move) && (() => onMove(move)),
        hitArea(column * CELL, row * CELL, CELL),
        symbol !== "." && piece(symbol, at),
        legal.has(move) && [
          look.marksMoves && s("circle.option", { ...at, r: 10 }),
          s("g.ghost", piece("XO"[seat], at)),
        ],
        kind !== "paper" && move.toLowerCase() === lastMove.toLowerCase() && s("circle.last", { ...at, r: 11 }),
        move === hint && s("circle.hint", { ...at, r: 34 }),
      );
    }),
  );
  const coordinates = s(
    "g",
    { "font-size": margin * 0.55, "aria-hidden": "true" },
    range(across).map((column) => s("text.coordinate", { x: (column + 0.5) * CELL, y: -margin / 2 }, letters[column])),
    range(down).map((row) => s("text.coordinate", { x: -margin / 2, y: (row + 0.5) * CELL }, rowName(row))),
  );
  const box = [-margin, -margin, across * CELL + 2 * margin, down * CELL + 2 * margin];
  const ground = s("rect.ground", { x: box[0], y: box[1], width: box[2], height: box[3], rx: margin / 2 });
  return surface(kind, box, ground, gridLines(kind, across, down), coordinates, cells);
}

/** Stones sit on the crossings of a wooden board, and between the lines of the others. */
function gridLines(kind, across, down) {
  const inset = kind === "wood" ? 0.5 : 0;
  const places = (count) => (kind === "paper" ? range(count).slice(1) : range(count + 1 - 2 * inset));
  const lines = [
    ...places(across).map((n) => `M${(n + inset) * CELL} ${inset * CELL}V${(down - inset) * CELL}`),
    ...places(down).map((n) => `M${inset * CELL} ${(n + inset) * CELL}H${(across - inset) * CELL}`),
  ];
  const edge = across < 13 ? 2 : 3;
  const stars =
    kind === "wood" && across === down && across % 2 && across >= 9 ? [edge, across >> 1, across - 1 - edge] : [];
  const star = (x, y) => s("circle.star", { cx: (x + 0.5) * CELL, cy: (y + 0.5) * CELL, r: 8 });
  return [s("path.ruling", { d: lines.join("") }), stars.map((x) => stars.map((y) => star(x, y)))];
}

function stone(symbol, at) {
  return s(`circle.stone.${COLOURS[symbol]}`, { ...at, r: 44 });
}

function crossOrNought(symbol, { cx, cy }) {
  if (symbol === "O") return s("circle.pencil.nought", { cx, cy, r: 26 });
  return s("path.pencil.cross", { d: `M${cx - 23} ${cy - 23}l46 46m0 -46l-46 46` });
}
