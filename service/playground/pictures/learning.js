// A learning job's curve: its tests, against the time that it has trained.

import { s } from "../lib/dom.js";
import { compact } from "../lib/format.js";
import { chart } from "./chart.js";
import { dots, extent, polyline } from "./plane.js";

// The first of these that a curve has is drawn. A score soon reaches its ceiling, and Elo goes on rising.
const MEASURES = {
  elo: { heading: () => "Strength in Elo, from the untrained network" },
  score: {
    heading: ({ opponent }) => `Score against ${opponent}`,
    y: [0, 1],
    spellY: (share) => `${Math.round(100 * share)}%`,
  },
  exploitability: { heading: () => "Exploitability: lower is better" },
};

export function learningCurve({ stats }, width) {
  const name = Object.keys(MEASURES).find((one) => Number.isFinite(stats?.curve?.[0]?.[one]));
  if (!name) return null;
  const points = stats.curve.map((point) => [point.ms / 1000, point[name]]);
  const [measure, values] = [MEASURES[name], points.map(([, value]) => value)];
  const heading = measure.heading(stats);
  const label = `${heading}: from ${compact(values[0])} to ${compact(values.at(-1))}`;
  const axes = { x: [0, Math.max(stats.search_ms / 1000, points.at(-1)[0])], y: extent([0, ...values]) };
  return chart(
    { width, label, ...axes, spellX: (seconds) => `${compact(seconds)} s`, ...measure, heading },
    (place) => [s("path.progress", { d: polyline(points.map(place)) }), dots("test", points.map(place), 6)],
  );
}
