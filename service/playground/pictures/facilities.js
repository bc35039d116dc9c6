import { drawing, s } from "../lib/dom.js";
import { dots, fit, hue, polyline } from "./plane.js";

export function facilities({ points }, { solution }, { width }) {
  const { height, place } = fit([...points, ...(solution ?? [])], width);
  const sites = (solution ?? []).map(place);
  const served = Map.groupBy(points.map(place), ([x, y]) => {
    const distances = sites.map((site) => Math.hypot(site[0] - x, site[1] - y));
    return distances.indexOf(Math.min(...distances));
  });
  const region = ([site, customers]) =>
    site < 0
      ? dots("node", customers, 6)
      : s(
          `g.${hue(site)}`,
          s("path.spokes", { d: customers.map((customer) => polyline([sites[site], customer])).join("") }),
          dots("customer", customers, 6),
          s("rect.swatch", { x: sites[site][0] - 8, y: sites[site][1] - 8, width: 16, height: 16, rx: 4 }),
        );
  return drawing(
    "svg",
    width,
    height,
    `${sites.length} facilities serving ${points.length} points`,
    [...served].map(region),
  );
}
