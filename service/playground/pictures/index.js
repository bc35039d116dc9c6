// Draws a problem and its answer.
//
// Every picture is a function (problem, result, context), which may be async. `result` is empty until the search has
// something to show. `context` has the `job`, the `width` in pixels, and `edit(problem)` to change the problem.

import { fill, h } from "../lib/dom.js";
import { coloring } from "./coloring.js";
import { cryptarithm } from "./cryptarithm.js";
import { convergencePlot } from "./convergence.js";
import { facilities } from "./facilities.js";
import { fleet } from "./fleet.js";
import { formula } from "./formula.js";
import { game } from "./game.js";
import { graph } from "./graph.js";
import { grid } from "./grid.js";
import { knapsack } from "./knapsack.js";
import { model } from "./model.js";
import { motion } from "./motion.js";
import { puzzle, slidingPuzzle } from "./puzzles.js";
import { quadraticAssignment } from "./quadratic-assignment.js";
import { replay } from "./replay.js";
import { sudoku } from "./sudoku.js";
import { assignment } from "./tables.js";
import { tour } from "./tour.js";

const CURVE_BESIDE_FROM = 700;
const CURVE_WIDTH = 240;

export const PICTURES = {
  grid,
  graph,
  motion,
  sliding_puzzle: slidingPuzzle,
  puzzle,
  game,
  tsp: tour,
  vehicle_routing: fleet,
  knapsack,
  assignment,
  quadratic_assignment: quadraticAssignment,
  facility_location: facilities,
  optimize: model,
  symbolic_regression: formula,
  sudoku,
  cryptarithm,
  coloring,
  constraints: model,
};

export async function picture(problem, job, { width, edit }) {
  if (problem.isTooLarge || problem.graph?.isTooLarge)
    return h("p.muted", "This stored problem is too large to draw here.");
  const history = job.stats?.history ?? [];
  const beside = history.length > 1 && width >= CURVE_BESIDE_FROM;
  const context = { job, edit, width: beside ? width - CURVE_WIDTH : width };
  let main;
  try {
    const draw = (result) => PICTURES[problem.type](problem, result, context);
    main = job.result?.solutions?.length > 1 ? gallery(job.result, draw) : await draw(job.result ?? {});
  } catch (error) {
    console.error(error);
    main = h("p.muted", "This one cannot be drawn. The answer is in the job below.");
  }
  const progress =
    history.length > 1 &&
    convergencePlot(history, job.stats.search_ms, beside ? CURVE_WIDTH : width, beside ? 260 : 150);
  return h("div", { class: beside && "beside" }, h("div", main), progress);
}

function gallery({ solutions, complete }, draw) {
  const place = h("div");
  const show = (index) => {
    fill(place, draw({ solution: solutions[index] }));
    return `Solution ${index + 1} of ${complete ? "all " : ""}${solutions.length}`;
  };
  return [place, replay({ last: solutions.length - 1, durationMs: 400 * solutions.length, rest: 0, show })];
}
