// Finds places for things that have distances but no coordinates.

import { range } from "../lib/dom.js";

export const MOST_LAID_OUT = 150;
const ROUNDS = 120;

/** Points whose distances are near the given ones, by stress majorisation (Gansner, Koren and North, 2004). */
export function stressLayout(count, distance) {
  if (count < 2 || count > MOST_LAID_OUT) return circle(count);
  const wanted = range(count).map((a) =>
    range(count).map((b) => (a === b ? 0 : (distance(a, b) + distance(b, a)) / 2)),
  );
  const points = pivotLayout(wanted);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, point] of points.entries()) {
      let [x, y, total] = [0, 0, 0];
      for (const [otherIndex, other] of points.entries()) {
        const length = wanted[index][otherIndex];
        if (!(length > 0)) continue;
        const stretch = length / (Math.hypot(point[0] - other[0], point[1] - other[1]) || 1);
        const weight = length ** -2;
        x += weight * (other[0] + stretch * (point[0] - other[0]));
        y += weight * (other[1] + stretch * (point[1] - other[1]));
        total += weight;
      }
      if (total) points[index] = [x / total, y / total];
    }
  }
  return points;
}

/** The same for a graph, whose `links` are pairs of indexes. */
export function graphLayout(count, links) {
  if (count > MOST_LAID_OUT) return circle(count);
  const hops = range(count).map((a) => range(count).map((b) => (a === b ? 0 : Infinity)));
  for (const [a, b] of links) if (a !== b) hops[a][b] = hops[b][a] = 1;
  for (const [middle, onward] of hops.entries()) {
    for (const row of hops) for (let b = 0; b < count; b++) row[b] = Math.min(row[b], row[middle] + onward[b]);
  }
  const apart = Math.max(...hops.flat().filter(Number.isFinite)) + 1;
  return stressLayout(count, (a, b) => Math.min(hops[a][b], apart));
}

/** A first guess with few crossings, from the distances to three far-apart pivots. A small circle breaks ties. */
function pivotLayout(wanted) {
  const farthest = (score) => range(wanted.length).reduce((best, index) => (score(index) > score(best) ? index : best));
  const east = farthest((index) => wanted[0][index]);
  const west = farthest((index) => wanted[east][index]);
  const north = farthest((index) => Math.min(wanted[west][index], wanted[east][index]));
  const jitter = wanted[west][east] / 50 || 1;
  return circle(wanted.length).map(([x, y], index) => [
    x * jitter + (wanted[west][index] - wanted[east][index]) / 2,
    y * jitter - wanted[north][index],
  ]);
}

function circle(count) {
  return range(count).map((index) => [
    Math.cos((2 * Math.PI * index) / count),
    Math.sin((2 * Math.PI * index) / count),
  ]);
}
