import { drawing, h, range, s } from "../lib/dom.js";
import { stressLayout } from "./layout.js";
import { fit, hue, polyline } from "./plane.js";

const LINKS_PER_FACILITY = 2;

/** Each facility at its location, with the heaviest flows between them, which a good assignment keeps short. */
export function quadraticAssignment({ flows, distances }, { solution }, { width }) {
  if (!solution) return null;
  const locations = stressLayout(distances.length, (a, b) => distances[a][b]);
  const { height, place } = fit(locations, width, 30);
  const pixels = solution.map((location) => place(locations[location]));
  const heaviest = range(flows.length)
    .flatMap((a) => range(a).map((b) => ({ a, b, flow: flows[a][b] + flows[b][a] })))
    .filter(({ flow }) => flow > 0)
    .sort((one, other) => other.flow - one.flow)
    .slice(0, LINKS_PER_FACILITY * flows.length);
  const link = ({ a, b, flow }) =>
    s("path.flow", { d: polyline([pixels[a], pixels[b]]), "stroke-width": 9 * (flow / heaviest[0].flow) });
  const facility = ([cx, cy], index) => [
    s(`circle.swatch.${hue(0)}`, { cx, cy, r: 14 }),
    s("text.inside", { x: cx, y: cy }, index),
  ];
  return [
    drawing(
      "svg",
      width,
      height,
      `${flows.length} facilities at their locations`,
      heaviest.map(link),
      pixels.map(facility),
    ),
    h("p.muted.small", "Each facility at its location, placed by the distances. A thicker line is a heavier flow."),
  ];
}
