// Routes on a road network: the best one, its alternatives, and what is within reach.

import { drawing, h, s } from "../lib/dom.js";
import { counted, number } from "../lib/format.js";
import { dots, dotsAt, hue, marker, polyline } from "./plane.js";
import { exploration } from "./replay.js";
import { roadMap } from "./roads.js";

const ALTERNATIVE_HUES = [0, 4, 2, 5];

export function routes(problem, result, { job, width }) {
  const { start, via = [], closed = [] } = problem;
  const goals = problem.goals ?? (problem.goal === undefined ? [] : [problem.goal]);
  const [path, alternatives] = [result.path ?? [], result.alternatives ?? []];
  const reached = (result.reached ?? []).map(([node]) => node);
  const places = [start, ...goals, ...via, ...path, ...reached, ...alternatives.flatMap((one) => one.path)];
  const { height, roads, pixelOf, lineOf } = roadMap(problem, places, width);
  const colourOf = (index) => hue(ALTERNATIVE_HUES[index % ALTERNATIVE_HUES.length]);
  const route = s("path.route", { d: polyline(path.map(pixelOf)) });
  const explored = dots("explored", reached.map(pixelOf), 4);
  const svg = drawing(
    "svg.map",
    width,
    height,
    result.reached
      ? `A map with ${counted(reached.length, "node")} within reach`
      : `A map with a route through ${counted(path.length, "node")}`,
    roads,
    explored,
    s("path.closed", { d: closed.map(lineOf).join("") }),
    alternatives.map((one, index) => s(`path.leg.${colourOf(index)}`, { d: polyline(one.path.map(pixelOf)) })),
    route,
    via.map((place) => marker("latest", pixelOf(place), 6)),
    marker("start", pixelOf(start)),
    goals.map((place) => marker("goal", pixelOf(place))),
  );
  const controls =
    result.trace &&
    exploration(result, job, (count, withPath) => {
      explored.setAttribute("d", dotsAt(result.trace.slice(0, count).map(pixelOf)));
      route.classList.toggle("absent", !withPath);
    });
  const legend = alternatives.map(({ cost }, index) =>
    h(`li.${colourOf(index)}`, `Alternative ${index + 1}: cost ${number(cost)}`),
  );
  return [svg, controls, legend.length > 0 && h("ul.legend", legend)];
}
