// A game's position, the values of its best moves, and the expected line to step through.

import { board } from "../boards/index.js";
import { position, withoutRecord } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { moveValues } from "../play/analysis.js";
import { sidesOf } from "../play/games.js";
import { learningCurve } from "./learning.js";
import { replay } from "./replay.js";
import { review } from "./review.js";
import { tree } from "./tree.js";

export async function game(sent, result, context) {
  const { width, job } = context;
  if (result.review) return review(sent, result, context);
  if (job.stats?.curve) return learningCurve(job, width);
  const problem = await withoutRecord(sent);
  const values = result.moves?.length > 1 && moveValues({ result });
  const line = result.pv ?? [];
  if (problem.tree !== undefined) return [tree(problem.tree, [...(problem.moves ?? []), ...line], width), values];

  const place = h("div.diagram");
  const states = [];
  let wanted;
  let seat;
  async function draw(step) {
    wanted = step;
    const later = { ...problem, moves: [...(problem.moves ?? []), ...line.slice(0, step)] };
    const state = await (states[step] ??= position(later));
    seat ??= typeof state.player === "number" ? state.player : 0;
    if (step === wanted)
      fill(place, board({ problem: later, state, seat, sides: sidesOf(problem), hint: line[step], showsAll: true }));
  }
  await draw(0);
  const show = (step) => {
    draw(step).catch((error) => fill(place, h("p.muted", error.message)));
    return step ? `Expected line, ${step} of ${line.length}: ${line[step - 1]}` : "The position";
  };
  return [place, replay({ last: line.length, durationMs: 700 * line.length, rest: 0, show }), values];
}
