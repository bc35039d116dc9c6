// Draws named numbers and arrays: the state of a described game or puzzle, or the values of a solution.

import { h, range } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { hue } from "./plane.js";

const MOST_SYMBOLS = 4; // An array of a few small numbers is a board, and its numbers are kinds of piece.
const PLOTTED_SIZES = [4, 32];

/**
 * Marks what differs from `before`. With `plotsPermutations`, a permutation is also drawn as pieces on a board.
 * `clickOf(name, row, column)` may give what a click on a cell of a two-dimensional array does.
 */
export function variables(values, { before, plotsPermutations, clickOf } = {}) {
  const entry = ([name, value]) =>
    h(
      "div",
      h("dt", name),
      h(
        "dd",
        array(value, before?.[name], clickOf?.bind(null, name)),
        plotsPermutations && isPermutation(value) && plot(value),
      ),
    );
  return h("dl.variables", Object.entries(values).map(entry));
}

function array(value, before, clickOf) {
  if (!Array.isArray(value?.[0]))
    return h(
      "div.cells",
      [value].flat().map((item, index) => cell(item, [before].flat()[index])),
    );
  if (Array.isArray(value[0][0])) return value.map((layer, index) => array(layer, before?.[index]));
  const isBoard = value.flat().every((item) => Number.isInteger(item) && Math.abs(item) <= MOST_SYMBOLS);
  const row = (items, y) =>
    h(
      "tr",
      items.map((item, x) => h("td", cell(item, before?.[y][x], isBoard, clickOf?.(y, x)))),
    );
  return h("table.matrix", value.map(row));
}

function cell(value, before, isPiece, onclick) {
  const look = isPiece ? (value ? `.piece.${hue(value > 0 ? value - 1 : MOST_SYMBOLS - 1 - value)}` : ".vacant") : "";
  const changed = before !== undefined && before !== value;
  return h(
    `span.cell${look}`,
    { class: onclick ? "playable" : changed && "changed", onclick },
    typeof value === "number" ? number(value) : String(value),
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
