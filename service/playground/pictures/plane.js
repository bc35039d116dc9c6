// Fits points into a picture, with y upwards and both axes on one scale.

import { s } from "../lib/dom.js";

const TALLEST = 500;
const LOWEST = 160;

export function extent(values) {
  return values.reduce(([low, high], value) => [Math.min(low, value), Math.max(high, value)], [Infinity, -Infinity]);
}

/** Returns the picture's `height`, and `place`, which takes a point to its pixels. */
export function fit(points, width, margin = 24) {
  const [[left, right], [bottom, top]] = [0, 1].map((axis) => extent(points.map((point) => point[axis])));
  const tallest = Math.min(TALLEST, 1.1 * width);
  const fitting = Math.min((width - 2 * margin) / (right - left), (tallest - 2 * margin) / (top - bottom));
  const scale = Number.isFinite(fitting) ? fitting : 1;
  const height = Math.max(LOWEST, (top - bottom) * scale + 2 * margin);
  const place = ([x, y]) => [
    width / 2 + (x - (left + right) / 2) * scale,
    height / 2 - (y - (bottom + top) / 2) * scale,
  ];
  return { height, place };
}

/** Longitudes and latitudes, narrowed so that shapes are true at their middle latitude. */
export function projected(points) {
  return points.map(projection(points));
}

export function projection(points) {
  const [south, north] = extent(points.map(([, latitude]) => latitude));
  const narrowing = Math.cos(((south + north) * Math.PI) / 360);
  return ([longitude, latitude]) => [longitude * narrowing, latitude];
}

export function polyline(pixels) {
  return pixels.map(([x, y], index) => `${index ? "L" : "M"}${x.toFixed(1)} ${y.toFixed(1)}`).join("");
}

/** Any number of round dots as one element. */
export function dots(kind, pixels, diameter) {
  return s(`path.dots.${kind}`, { d: dotsAt(pixels), "stroke-width": diameter });
}

export function dotsAt(pixels) {
  return pixels.map((pixel) => `${polyline([pixel])}h0`).join("");
}

export function marker(kind, [cx, cy], r = 8) {
  return s(`circle.marker.${kind}`, { cx, cy, r });
}

/** A class that gives one of ten distinct colours. */
export function hue(index) {
  return `hue-${index % 10}`;
}
