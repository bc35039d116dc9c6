import { drawing, h, s } from "../lib/dom.js";
import { compact } from "../lib/format.js";
import { graphLayout, MOST_LAID_OUT } from "./layout.js";
import { keyOf, readNetwork } from "./network.js";
import { dots, dotsAt, fit, marker, projected, polyline } from "./plane.js";
import { exploration } from "./replay.js";
import { isPoint, networkOf } from "./roads.js";
import { routes } from "./routes.js";
import { costTable } from "./tables.js";

const PIXELS_PER_LABEL = 15; // Of the picture's width: beyond that many nodes, names would cover one another.
const WEIGHTS_FROM_WIDTH = 500;
const MOST_NAMED = 60;
const NODE_SIZE = 13;

export function graph(problem, result, context) {
  if (problem.sources)
    return result.costs && costTable(result.costs, problem.sources, problem.targets ?? problem.sources);
  const { indexes, points } = networkOf(problem);
  const isMap =
    indexes.size > MOST_NAMED || [problem.start, problem.goal, problem.goals, problem.via].flat().some(isPoint);
  return points && isMap ? routes(problem, result, context) : diagram(problem, result, context);
}

function diagram(problem, result, { job, width }) {
  const goals = problem.goals ?? (problem.goal === undefined ? [] : [problem.goal]);
  const whole = readNetwork(problem, [problem.start, ...goals]);
  const { indexes, points, links } = whole.points || whole.indexes.size <= MOST_LAID_OUT ? whole : near(whole, result);
  const labelled = indexes.size <= width / PIXELS_PER_LABEL;
  const spots =
    points && problem.heuristic === "haversine" ? projected(points) : (points ?? graphLayout(indexes.size, links));
  const { height, place } = fit(spots, width, labelled ? 34 : 12);
  const pixels = spots.map(place);
  const pixelsOf = (names) => names.map((name) => pixels[indexes.get(keyOf(name))]).filter(Boolean);
  const size = labelled ? NODE_SIZE : 3;

  const directed = problem.directed ?? Boolean(problem.adjacency ?? problem.dimacs);
  const road = ([from, to]) =>
    polyline([pixels[from], pixels[to]]) + (directed && labelled ? arrowhead(pixels[from], pixels[to]) : "");
  const weightLabel = ([from, to, weight]) => {
    const [x, y] = pixels[from].map((value, axis) => value + (directed ? 0.6 : 0.5) * (pixels[to][axis] - value));
    return typeof weight === "number" && s("text.weight", { x, y }, compact(weight));
  };
  const nameLabel = ([name, index]) =>
    s(
      "text.label",
      { x: pixels[index][0], y: pixels[index][1] - (width > WEIGHTS_FROM_WIDTH ? 16 : 13) },
      String(name),
    );
  const route = s("path.route", { d: polyline(pixelsOf(result.path ?? [])) });
  const explored = dots("explored", [], size);
  const svg = drawing(
    "svg",
    width,
    height,
    `A graph of ${indexes.size} nodes`,
    s("path.edges", { d: links.map(road).join("") }),
    result.alternatives?.map(({ path }) => s("path.leg.hue-0", { d: polyline(pixelsOf(path)) })),
    labelled && [route, width > WEIGHTS_FROM_WIDTH && links.map(weightLabel)],
    dots("node", pixels, size),
    explored,
    !labelled && route,
    pixelsOf([problem.start]).map((at) => marker("start", at)),
    pixelsOf(goals).map((at) => marker("goal", at)),
    labelled && [...indexes].map(nameLabel),
  );
  const controls = exploration(result, job, (count, withPath) => {
    explored.setAttribute(
      "d",
      dotsAt(pixelsOf(result.reached?.map(([node]) => node) ?? result.trace?.slice(0, count) ?? [])),
    );
    route.classList.toggle("absent", !withPath);
  });
  const remark = "Only the path and the nodes explored first are drawn. Give nodes an x and a y to see them all.";
  return [svg, controls, indexes.size < whole.indexes.size && h("p.muted.small", remark)];
}

/** The part of a large graph that can be laid out: its path, then what was explored first. */
function near({ indexes, links }, { path, trace }) {
  const names = [...new Set([...(path ?? []), ...(trace ?? [])].map(keyOf))].slice(0, MOST_LAID_OUT);
  const renumbered = new Map(names.map((name, index) => [indexes.get(name), index]));
  return {
    indexes: new Map(names.map((name, index) => [name, index])),
    links: links
      .filter(([from, to]) => renumbered.has(from) && renumbered.has(to))
      .map(([from, to, weight]) => [renumbered.get(from), renumbered.get(to), weight]),
  };
}

function arrowhead([x0, y0], [x1, y1]) {
  const angle = Math.atan2(y1 - y0, x1 - x0);
  const back = (length, turn) => [x1 - length * Math.cos(angle + turn), y1 - length * Math.sin(angle + turn)];
  return polyline([back(19, 0.25), back(10, 0), back(19, -0.25)]);
}
