// A grid of dots, between which the players draw lines.

import { range, s } from "../lib/dom.js";
import { spot, surface } from "./spots.js";

const CELL = 100;
const MARGIN = 30;

/** Takes what `viewedBoard` does. A line's key is "array,row,column". */
export function linesBoard({ view, position }, { routes, hinted, earlier, onRoute }) {
  const [across, down] = [position.state[view.lines.across], position.state[view.lines.down]];
  const [rows, columns] = [down.length, across[0].length];
  const open = new Set(routes.map((route) => route[0]));

  const lines = (name, [dx, dy]) =>
    position.state[name].map((cells, row) =>
      cells.map((isDrawn, column) => {
        const [key, x, y] = [`${name},${row},${column}`, column * CELL, row * CELL];
        const isNew = earlier && earlier[name][row][column] !== isDrawn;
        const look = hinted.includes(key) ? "hinted" : !isDrawn ? "open" : isNew ? "recent" : "drawn";
        const [cx, cy, half] = [x + (dx * CELL) / 2, y + (dy * CELL) / 2, CELL / 2];
        return spot(
          key,
          `${name}, row ${row}, column ${column}: ${isDrawn ? "drawn" : "open"}`,
          open.has(key) && (() => onRoute([key])),
          s(`path.line.${look}`, { d: `M${x} ${y}l${dx * CELL} ${dy * CELL}` }),
          s("path.zone", { d: `M${cx - half} ${cy}L${cx} ${cy - half}L${cx + half} ${cy}L${cx} ${cy + half}z` }),
        );
      }),
    );
  const box = (row, column) =>
    [across[row][column], across[row + 1][column], down[row][column], down[row][column + 1]].every(Boolean) &&
    s("rect.box", { x: column * CELL, y: row * CELL, width: CELL, height: CELL });
  const dot = (row, column) => s("circle.dot", { cx: column * CELL, cy: row * CELL, r: 6 });
  return surface(
    "lines",
    [-MARGIN, -MARGIN, columns * CELL + 2 * MARGIN, rows * CELL + 2 * MARGIN],
    range(rows).map((row) => range(columns).map((column) => box(row, column))),
    lines(view.lines.across, [1, 0]),
    lines(view.lines.down, [0, 1]),
    range(rows + 1).map((row) => range(columns + 1).map((column) => dot(row, column))),
  );
}
