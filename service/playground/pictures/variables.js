// Draws named numbers and arrays: the state of a described game or puzzle, or the values of a solution.

import { h, range } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { hue } from "./plane.js";

const MOST_SYMBOLS = 4; // An array of a few small numbers is a board, and its numbers are kinds of piece.
const PLOTTED_SIZES = [4, 32];

/**
 * Marks what differs from `before`. With `plotsPermutations`, a permutation is also drawn as pieces on a board.
 * Each of `names` gets a colour.
 * `clickOf(name, row, column)` may give what a click on a cell of a two-dimensional array does.
 */
export function variables(values, { before, plotsPermutations, clickOf, names = [] } = {}) {
  const entry = ([name, value]) =>
    h(
      "div",
      h("dt", name),
      h(
        "dd",
        array(value, before?.[name], clickOf?.bind(null, name), names),
        plotsPermutations && isPermutation(value) && plot(value),
      ),
    );
  return h("dl.variables", Object.entries(values).map(entry));
}

function array(value, before, clickOf, names) {
  if (!Array.isArray(value?.[0]))
    return h(
      "div.cells",
      [value].flat().map((item, index) => cell(item, [before].flat()[index])),
    );
  if (Array.isArray(value[0][0])) return value.map((layer, index) => array(layer, before?.[index], undefined, names));
  const isBoard = value.flat().every((item) => Number.isInteger(item) && Math.abs(item) <= MOST_SYMBOLS);
  const kindOf = (item) => (isBoard ? item : names.includes(item) ? names.indexOf(item) : undefined);
  const row = (items, y) =>
    h(
      "tr",
      items.map((item, x) => h("td", cell(item, before?.[y][x], kindOf(item), clickOf?.(y, x)))),
    );
  return h("table.matrix", value.map(row));
}

function cell(value, before, kind, onclick) {
  const look =
    kind === undefined ? "" : kind ? `.piece.${hue(kind > 0 ? kind - 1 : MOST_SYMBOLS - 1 - kind)}` : ".vacant";
  const changed = before !== undefined && before !== value;
  return h(
    `span.cell${look}`,
    { class: onclick ? "playable" : changed && "changed", onclick },
    typeof value === "number" ? number(value) : String(value ?? "?"),
  );
}

function isPermutation(value) {
  const fits = Array.isArray(value) && value.length >= PLOTTED_SIZES[0] && value.length <= PLOTTED_SIZES[1];
  return fits && range(value.length).every((index) => value.includes(index));
}

function plot(permutation) {
  const row = (y) =>
    h(
      "tr",
      permutation.map((value) => h("td", value === y && "●")),
    );
  return h("table.plot", { "aria-hidden": "true" }, range(permutation.length).map(row));
}
