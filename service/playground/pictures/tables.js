// Answers that are a table of numbers.

import { h } from "../lib/dom.js";
import { number } from "../lib/format.js";

const MOST_SIDE = 40;

/** The costs, with each row's column marked. */
export function assignment({ costs }, { solution }) {
  const indexes = (items) => items.map((_, index) => index);
  return costTable(costs, indexes(costs), indexes(costs[0]), (row, column) => solution?.[row] === column);
}

export function costTable(costs, rowNames, columnNames, isChosen = () => false) {
  const name = (scope) => (value) =>
    h("th", { scope }, value?.constructor === Object ? `${value.x}, ${value.y}` : String(value));
  const cell = (row) => (cost, column) => {
    const text = cost === null ? "–" : number(cost);
    return h("td", isChosen(row, column) ? h("mark.cell.piece.hue-0", text) : h("span.cell", text));
  };
  const rows = costs
    .slice(0, MOST_SIDE)
    .map((items, row) => h("tr", name("row")(rowNames[row]), items.slice(0, MOST_SIDE).map(cell(row))));
  return [
    h(
      "div.wide",
      { tabindex: 0 },
      h("table.matrix", h("tr", h("td"), columnNames.slice(0, MOST_SIDE).map(name("col"))), rows),
    ),
    Math.max(costs.length, columnNames.length) > MOST_SIDE &&
      h("p.muted.small", `Only the first ${MOST_SIDE} rows and columns are shown.`),
  ];
}
