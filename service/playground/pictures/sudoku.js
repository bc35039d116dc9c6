import { drawing, range, s } from "../lib/dom.js";

const CELL = 48;

export function sudoku({ grid }, { solution }) {
  const givens = typeof grid === "string" ? grid.match(/[\d.]/g).map((symbol) => Number(symbol) || 0) : grid.flat();
  const side = Math.sqrt(givens.length);
  const size = side * CELL;
  const lines = (gap) =>
    range(side / gap + 1)
      .map((n) => `M${2 + n * gap * CELL} 2v${size}M2 ${2 + n * gap * CELL}h${size}`)
      .join("");
  const digit = (value, cell) => {
    const at = { x: 2 + ((cell % side) + 0.5) * CELL, y: 2 + (Math.floor(cell / side) + 0.5) * CELL };
    return value ? s(givens[cell] ? "text.given" : "text.found", at, value) : null;
  };
  const rules = [s("path.edges", { d: lines(1) }), s("path.boxes", { d: lines(Math.sqrt(side)) })];
  return drawing(
    "svg.sudoku",
    size + 4,
    size + 4,
    `A sudoku of side ${side}`,
    rules,
    (solution?.flat() ?? givens).map(digit),
  );
}
