// Replays the solution of a sliding puzzle, or of one described by rules.

import { drawing, fill, h, s } from "../lib/dom.js";
import { replay } from "./replay.js";
import { variables } from "./variables.js";

const CELL = 100;
const SLIDES = { U: [-1, 0], D: [1, 0], L: [0, -1], R: [0, 1] };
const LONGEST_REPLAY_MS = 15_000;
const MOST_LISTED = 60;

export function slidingPuzzle({ tiles }, { moves }, { job }) {
  const across = tiles[0].length;
  const layouts = [tiles.flat()];
  for (const move of moves ?? []) {
    const before = layouts.at(-1);
    const blank = before.indexOf(0);
    const next = blank + SLIDES[move][0] * across + SLIDES[move][1];
    layouts.push(before.with(blank, before[next]).with(next, 0));
  }
  const tile = (number) =>
    s(
      "g.tile",
      s("rect", { x: 4, y: 4, width: CELL - 8, height: CELL - 8, rx: 12 }),
      s("text", { x: CELL / 2, y: CELL / 2 }, number),
    );
  const pieces = new Map(layouts[0].filter(Boolean).map((number) => [number, tile(number)]));
  const svg = drawing("svg.sliding", across * CELL, tiles.length * CELL, "A sliding puzzle", [...pieces.values()]);
  const show = (step) => {
    for (const [number, piece] of pieces) {
      const cell = layouts[step].indexOf(number);
      piece.style.transform = `translate(${(cell % across) * CELL}px, ${Math.floor(cell / across) * CELL}px)`;
    }
  };
  return [svg, stepThrough(moves ?? [], 260, job, show)];
}

export function puzzle(_, { path, moves }, { job }) {
  if (!path) return null;
  const state = h("div");
  const items = moves.length <= MOST_LISTED ? moves.map((move) => h("li", move)) : [];
  const show = (step) => {
    fill(state, variables(path[step], { before: path[step - 1] }));
    items.forEach((item, index) => (item.ariaCurrent = index === step - 1 ? "step" : null));
  };
  return [state, h("ol.record", items), stepThrough(moves, 800, job, show)];
}

function stepThrough(moves, msPerMove, job, show) {
  return replay({
    last: moves.length,
    durationMs: Math.min(LONGEST_REPLAY_MS, msPerMove * moves.length),
    autoplay: job.status === "succeeded",
    show(step) {
      show(step);
      return step ? `${step} of ${moves.length}: ${moves[step - 1]}` : "The start";
    },
  });
}
