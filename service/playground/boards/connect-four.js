import { range, s } from "../lib/dom.js";
import { spot, surface, hitArea } from "./spots.js";

const CELL = 100;
const RADIUS = 39;
const COLOURS = { X: "red", O: "yellow" };

export function connectFour({ state, seat, hint, lastMove, onMove }) {
  const { rows } = state.position;
  const [width, height] = [rows[0].length * CELL, rows.length * CELL];
  const centre = (column, row) => ({ cx: (column + 0.5) * CELL, cy: (row + 0.5) * CELL });
  const winners = state.payoffs ? winningCells(rows) : [];

  const columns = range(rows[0].length).map((column) => {
    const move = String(column + 1);
    const symbols = rows.map((row) => row[column]);
    const free = symbols.lastIndexOf(".");
    const playable = onMove && state.moves.includes(move);
    const stack = symbols
      .slice(free + 1)
      .reverse()
      .map((symbol) => COLOURS[symbol]);
    const discs = symbols.map((symbol, row) => {
      const at = centre(column, row);
      const isLast = move === lastMove && row === free + 1;
      return [
        s(`circle.${symbol === "." ? "hole" : `disc.${COLOURS[symbol]}`}`, { ...at, r: RADIUS }),
        symbol !== "." && s("circle.emboss", { ...at, r: RADIUS - 11 }),
        (isLast || winners.includes(`${row},${column}`)) &&
          s("circle.pip", { ...at, r: isLast && !winners.length ? 7 : 13 }),
      ];
    });
    return spot(
      move,
      `Column ${move}: ${stack.join(", ") || "empty"}`,
      playable && (() => onMove(move)),
      hitArea(column * CELL, 0, CELL, height),
      discs,
      playable && s(`circle.ghost.disc.${seat ? "yellow" : "red"}`, { ...centre(column, free), r: RADIUS }),
      move === hint && s("circle.hint", { ...centre(column, free), r: RADIUS - 5 }),
      s("text.coordinate", { x: (column + 0.5) * CELL, y: height + 36 }, move),
    );
  });
  const frame = s("rect.frame", { x: -12, y: -12, width: width + 24, height: height + 24, rx: 28 });
  return surface("connect-four", [-12, -12, width + 24, height + 66], frame, columns);
}

function winningCells(rows) {
  const lines = rows.flatMap((symbols, row) =>
    [...symbols].flatMap((_, column) =>
      [
        [0, 1],
        [1, 0],
        [1, 1],
        [1, -1],
      ].map(([down, across]) => range(4).map((n) => [row + n * down, column + n * across])),
    ),
  );
  const isWon = (line) => /XXXX|OOOO/.test(line.map(([row, column]) => rows[row]?.[column]).join(""));
  return lines.filter(isWon).flat().map(String);
}
