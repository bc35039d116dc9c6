// A learning job's curve: its tests, against the time that it has trained.

import { s } from "../lib/dom.js";
import { compact } from "../lib/format.js";
import { chart } from "./chart.js";
import { dots, extent, polyline } from "./plane.js";

// The first of these that a curve has is drawn. A score soon reaches its ceiling, and Elo goes on rising.
const MEASURES = {
  elo: { heading: "Elo gained" },
  score: {
    heading: "Score in test games",
    y: [0, 1],
    spellY: (share) => `${Math.round(100 * share)}%`,
  },
  exploitability: { heading: "Exploitability, on a logarithmic scale", isLogarithmic: true },
};
const SMALLEST = 1e-9;

export function learningCurve({ stats }, width) {
  const name = Object.keys(MEASURES).find((one) => Number.isFinite(stats?.curve?.[0]?.[one]));
  if (!name) return null;
  const { isLogarithmic, ...measure } = MEASURES[name];
  const values = stats.curve.map((point) => point[name]);
  const heights = isLogarithmic ? values.map((value) => Math.log10(Math.max(value, SMALLEST))) : values;
  const points = stats.curve.map(({ ms }, index) => [ms / 1000, heights[index]]);
  const axes = {
    x: [0, Math.max(stats.search_ms / 1000, points.at(-1)[0])],
    y: extent(isLogarithmic ? heights : [0, ...heights]),
    spellX: (seconds) => `${compact(seconds)} s`,
    spellY: isLogarithmic ? (height) => (10 ** height).toExponential(0) : compact,
  };
  const label = `${measure.heading}: from ${compact(values[0])} to ${compact(values.at(-1))}`;
  return chart({ width, label, ...axes, ...measure }, (place) => [
    s("path.progress", { d: polyline(points.map(place)) }),
    dots("test", points.map(place), 6),
  ]);
}
