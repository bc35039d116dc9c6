// What a job found and what it cost, in words and figures.

import { isFinished } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { compact, duration, number, proof, signed } from "../lib/format.js";
import { layOut } from "../lib/layout-json.js";

const MEANINGS = {
  optimal: "Proven best",
  feasible: "Valid, but not proven best",
  infeasible: "Proven that there is no solution",
  unknown: "Nothing found, and nothing proven",
};
const SPELLINGS = { move: String, value: signed, proven: proof, cost: number, objective: number, bound: number };
const COUNTS = { solutions: ({ length }) => number(length), count: number, games: number, competitive_ratio: number };
const LONGEST_RAW = 200_000;

export function badge(job) {
  const word = job.status === "succeeded" ? job.result.outcome : job.status;
  return h(`span.badge.${word}`, { title: MEANINGS[word] }, word);
}

/** The result's main figures, as [name, text]. */
export function figures(result) {
  return Object.entries({ ...SPELLINGS, ...COUNTS })
    .filter(([name]) => (result?.[name] ?? null) !== null)
    .map(([name, spell]) => [name.replace("_", " "), spell(result[name])]);
}

export function facts(job) {
  const { stats } = job;
  const effort =
    stats?.nodes === undefined
      ? []
      : [
          ["nodes", compact(stats.nodes)],
          ["time", duration(stats.search_ms)],
        ];
  const ending = stats?.stop_reason && stats.stop_reason !== "completed" && `stop reason: ${stats.stop_reason}`;
  return [
    h("div.row", badge(job), h("code", job.algorithm), h("span.muted", ending)),
    h(
      "dl.figures",
      [...figures(job.result), ...effort].map(([name, text]) => h("div", h("dt", name), h("dd", text))),
    ),
  ];
}

export function footnotes(job) {
  if (!isFinished(job)) return [];
  const raw = h("pre", { tabindex: 0 });
  const write = () => (raw.textContent ||= layOut(job, 80).slice(0, LONGEST_RAW));
  return [
    job.warnings.map((warning) => h("p.warning", warning)),
    h("details", { ontoggle: write }, h("summary", "The job, as JSON"), raw),
  ];
}
