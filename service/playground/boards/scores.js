// The numbers that stand beside a described game's board.

import { h } from "../lib/dom.js";
import { number, title } from "../lib/format.js";

/**
 * Lists { name, value } for the variables that the view labels, an array with an item for each player being split by
 * player. Without a view, such arrays are all taken for scores.
 */
export function captions({ position, view }, sides) {
  const values = position?.state ?? {};
  const isPerPlayer = (value) => Array.isArray(value) && value.length === sides.length;
  const guessed = () => Object.keys(values).filter((name) => isPerPlayer(values[name]));
  const labels = hasDrawing(view) ? Object.entries(view.labels ?? {}) : guessed().map((name) => [name, title(name)]);
  return labels.flatMap(([variable, label]) => {
    const value = values[variable];
    if (!isPerPlayer(value)) return [{ name: label, value }];
    return value.map((item, player) => ({ name: `${label}, ${sides[player]}`, value: item }));
  });
}

export function hasDrawing(view) {
  return Boolean(view?.board || view?.labels);
}

export function scores(state, sides) {
  const item = (value) => {
    if (value === null) return h("span.cell.unseen", { role: "img", "aria-label": "hidden" }, "?");
    return h("span.cell", typeof value === "number" ? number(value) : String(value));
  };
  const items = (value) => (Array.isArray(value?.[0]) ? value.map(items) : h("div.cells", [value].flat().map(item)));
  return h(
    "dl.scores",
    captions(state, sides).map(({ name, value }) => h("div", h("dt", name), h("dd", items(value)))),
  );
}
