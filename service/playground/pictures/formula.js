// A fitted formula: the data against it, and the front of simpler formulas to choose from.

import { fill, h, range, s } from "../lib/dom.js";
import { evaluator } from "../lib/expression.js";
import { number } from "../lib/format.js";
import { chart } from "./chart.js";
import { dots, extent, polyline } from "./plane.js";

const MOST_POINTS = 2000;
const CURVE_POINTS = 200;

export function formula({ inputs, outputs }, { solution, objective, front = [] }, { width }) {
  if (!solution) return null;
  const place = h("div");
  const show = (text) =>
    fill(
      place,
      h("p.formula", { "aria-live": "polite" }, h("code", text)),
      plot(inputs, outputs, evaluator(text), width),
    );
  const row = (one) =>
    h(
      "tr",
      h("td", one.size),
      h("td", number(one.objective)),
      h("td", h("button.link", { onclick: () => show(one.solution) }, h("code", one.solution))),
    );
  show(solution);
  const head = h(
    "tr",
    ["Size", "Mean squared error", "Formula"].map((name) => h("th", { scope: "col" }, name)),
  );
  return [place, front.some((one) => one.objective !== objective) && h("table.front", head, front.map(row))];
}

/** With one input, the formula is a curve through the data. With more, each point is a prediction against its output. */
function plot(inputs, outputs, evaluate, width) {
  const names = Object.keys(inputs);
  const count = Math.min(outputs.length, MOST_POINTS);
  const rows = range(count).map((index) => Math.floor((index * outputs.length) / count));
  const predicted = (row) => evaluate(Object.fromEntries(names.map((name) => [name, inputs[name][row]])));
  const isCurve = names.length === 1;
  const data = rows
    .map((row) => [isCurve ? inputs[names[0]][row] : predicted(row), outputs[row]])
    .filter(([x]) => Number.isFinite(x));
  const [x, y] = isCurve
    ? [0, 1].map((axis) => extent(data.map((point) => point[axis])))
    : Array(2).fill(extent(data.flat()));
  const along = range(CURVE_POINTS + 1).map((step) => x[0] + ((x[1] - x[0]) * step) / CURVE_POINTS);
  const line = along
    .map((at) => [at, isCurve ? evaluate({ [names[0]]: at }) : at])
    .filter(([, value]) => Number.isFinite(value));
  const heading = isCurve ? `Data and formula, by ${names[0]}` : "Outputs against the formula's values";
  const clamped = ([across, up]) => [across, Math.max(y[0], Math.min(y[1], up))];
  return chart({ width, height: Math.min(320, width), heading, label: heading, x, y }, (pixel) => [
    s("path.route.fine", { d: polyline(line.map(clamped).map(pixel)) }),
    dots("explored", data.map(pixel), count > 300 ? 3 : 6),
  ]);
}
