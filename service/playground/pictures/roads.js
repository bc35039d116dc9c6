// A road network with coordinates, as the ground under routes.

import { s } from "../lib/dom.js";
import { keyOf, readNetwork } from "./network.js";
import { extent, fit, polyline, projection } from "./plane.js";

const DRAWN_WHOLE_NODES = 3000;
const SURROUNDINGS = 0.2; // Of the size of what is shown, on each side.
const networks = new WeakMap();

export const isPoint = (place) => place?.constructor === Object;

/** Read once for each stored graph, however often a running job is drawn. */
export function networkOf(graph) {
  const content = graph.edges ?? graph.links ?? graph.adjacency;
  if (!content) return readNetwork(graph, []);
  if (!networks.has(content)) networks.set(content, readNetwork(graph, []));
  return networks.get(content);
}

/**
 * Returns the picture's `height`, its `roads`, and `pixelOf`, which takes a node or a point {x, y}. Of a large network
 * only the surroundings of `places` are shown.
 */
export function roadMap(graph, places, width) {
  const { indexes, points, links } = networkOf(graph);
  const project = graph.heuristic === "haversine" ? projection(points) : (point) => point;
  const pointOf = (place) => project(isPoint(place) ? [place.x, place.y] : points[indexes.get(keyOf(place))]);
  const all = points.map(project);
  const { height, place } = fit(
    all.length > DRAWN_WHOLE_NODES && places.length > 1 ? widened(places.map(pointOf)) : all,
    width,
    14,
  );
  const pixels = all.map(place);
  const isInside = (node) =>
    pixels[node][0] > 0 && pixels[node][0] < width && pixels[node][1] > 0 && pixels[node][1] < height;
  const lineOf = ([from, to]) => polyline([pixels[from], pixels[to]]);
  const d = links
    .filter(([from, to]) => isInside(from) || isInside(to))
    .map(lineOf)
    .join("");
  return {
    height,
    roads: s("path.edges", { d }),
    pixelOf: (one) => place(pointOf(one)),
    lineOf: (edge) => lineOf(links.find(([, , , id]) => id === edge) ?? links[edge]),
  };
}

function widened(points) {
  const [[left, right], [bottom, top]] = [0, 1].map((axis) => extent(points.map((point) => point[axis])));
  const margin = SURROUNDINGS * Math.max(right - left, top - bottom);
  return [
    [left - margin, bottom - margin],
    [right + margin, top + margin],
  ];
}
