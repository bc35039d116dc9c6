import { drawing, h, s } from "../lib/dom.js";
import { stressLayout } from "./layout.js";
import { dots, fit, marker, projected, polyline } from "./plane.js";
import { networkOf, roadMap } from "./roads.js";

export function tour(problem, { solution }, { width }) {
  if (problem.graph) return tourOnRoads(problem, solution, width);
  const points = problem.metric === "haversine" ? projected(problem.points) : problem.points;
  const given = points ?? (problem.tsplib && tsplibPoints(problem.tsplib));
  const count = problem.matrix?.length ?? solution?.length ?? 0;
  const cities = given ?? stressLayout(count, (a, b) => problem.matrix?.[a][b] ?? 0);
  if (!cities.length) return null;
  const { height, place } = fit(cities, width, 14);
  const pixels = cities.map(place);
  const route =
    polyline((solution ?? []).map((city) => pixels[city])) + (solution && problem.closed !== false ? "z" : "");
  const size = cities.length > 1000 ? 2 : cities.length > 100 ? 5 : 8;
  const svg = drawing(
    "svg",
    width,
    height,
    `A tour of ${cities.length} cities`,
    s(`path.route${cities.length > 100 ? ".fine" : ""}`, { d: route }),
    dots("city", pixels, size),
    marker("start", pixels[problem.start ?? 0], 7),
  );
  return [svg, !given && h("p.muted.small", "The cities have no coordinates, so their places are made up.")];
}

function tourOnRoads({ graph, stops, closed }, solution, width) {
  if (!networkOf(graph).points) return h("p.muted", "The map's nodes have no x and y, so it cannot be drawn.");
  const { height, roads, pixelOf } = roadMap(graph, stops, width);
  const d = polyline((solution ?? []).map((stop) => pixelOf(stops[stop]))) + (solution && closed !== false ? "z" : "");
  const content = [roads, s("path.route.fine", { d }), dots("city", stops.map(pixelOf), 8)];
  return [
    drawing("svg.map", width, height, `A tour of ${stops.length} stops`, content),
    h("p.muted.small", "The lines show the order of the stops, not the roads taken."),
  ];
}

export function tsplibPoints(text) {
  const section = text.split(/(?:NODE_COORD|DISPLAY_DATA)_SECTION/i)[1]?.split(/^\s*[A-Z]/im)[0];
  if (!section) return null;
  const rows = [...section.matchAll(/^\s*(\d+)[ \t]+(\S+)[ \t]+(\S+)/gm)].sort((a, b) => a[1] - b[1]);
  const points = rows.map(([, , x, y]) => [Number(x), Number(y)]);
  return /EDGE_WEIGHT_TYPE\s*:\s*GEO/i.test(text) ? projected(points.map((point) => point.reverse())) : points;
}
