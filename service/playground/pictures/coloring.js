import { drawing, s } from "../lib/dom.js";
import { graphLayout } from "./layout.js";
import { keyOf, readNetwork } from "./network.js";
import { fit, hue, polyline } from "./plane.js";

const MOST_LABELLED = 50;

export function coloring(problem, { solution }, { width }) {
  const colours = new Map(solution?.map(([name, colour]) => [keyOf(name), colour]));
  const { indexes, links } = readNetwork(problem, [...colours.keys()]);
  const labelled = indexes.size <= MOST_LABELLED;
  const points = graphLayout(indexes.size, links);
  const { height, place } = fit(points, width, 40);
  const pixels = points.map(place);
  const nodes = [...indexes].map(([name, index]) => {
    const [cx, cy] = pixels[index];
    const colour = colours.get(name);
    return [
      s(`circle.swatch.${colour === undefined ? "blank" : hue(colour)}`, { cx, cy, r: labelled ? 12 : 6 }),
      labelled && colour !== undefined && s("text.inside", { x: cx, y: cy }, colour),
      labelled && s("text.label", { x: cx, y: cy - 21 }, String(name)),
    ];
  });
  const edges = s("path.edges", { d: links.map(([from, to]) => polyline([pixels[from], pixels[to]])).join("") });
  return drawing(
    "svg",
    width,
    height,
    `A graph of ${indexes.size} nodes in ${new Set(colours.values()).size} colours`,
    edges,
    nodes,
  );
}
