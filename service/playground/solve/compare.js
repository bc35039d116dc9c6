// Runs every algorithm that fits a problem, with one budget and one seed, and lists what each found.

import { runJob } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { duration, number } from "../lib/format.js";
import { badge, figures } from "./facts.js";

const LEARNERS = ["learn", "self_play", "td_learning", "muzero", "cfr"];
const NOT_RIVALS = [...LEARNERS, "perft", "review"];
const MOST_TIME_MS = 1000; // Unless the request says otherwise; a node limit alone would allow each a minute.
const COLUMNS = ["Algorithm", "Outcome", "Answer", "Nodes", "Time"];

export function learns(algorithm) {
  return LEARNERS.includes(algorithm);
}

/** Fills `place` with the table as the jobs finish. Throws if the problem itself is refused. */
export async function compare(place, request, entries, { signal, onPick }) {
  const rivals = entries.filter(({ name }) => !NOT_RIVALS.includes(name));
  const rows = rivals.map(({ name }) => h("tr", h("th", { scope: "row" }, name), remark("waiting")));
  const head = h(
    "thead",
    h(
      "tr",
      COLUMNS.map((name) => h("th", { scope: "col" }, name)),
    ),
  );
  fill(
    place,
    h("div.card.comparison", h("table", h("caption", "Pick an algorithm to see its answer"), head, h("tbody", rows))),
  );
  place.scrollIntoView({ block: "nearest" });

  for (const [index, entry] of rivals.entries()) {
    const row = rows[index];
    row.lastChild.replaceWith(remark(signal.aborted ? "not run" : "running…"));
    if (signal.aborted) continue;
    const variant = requestFor(entry, request);
    try {
      const job = await runJob(variant, { signal });
      const pick = h("button.link", { type: "button", onclick: () => onPick(variant, job) }, entry.name);
      fill(row, h("th", { scope: "row" }, pick), h("td", badge(job)), cells(job));
    } catch (error) {
      if (!/^\/(algorithm|params|budget\/depth)/.test(error.errors?.[0]?.pointer)) throw error;
      row.lastChild.replaceWith(remark(error.message.split(" These fit:")[0]));
    }
  }
}

function requestFor(entry, request) {
  const params = Object.entries(request.params ?? {}).filter(([name]) => Object.hasOwn(entry.params.properties, name));
  const budget = { time_ms: MOST_TIME_MS, ...request.budget };
  return { seed: 1, ...request, algorithm: entry.name, params: Object.fromEntries(params), budget };
}

function cells({ result, stats, error }) {
  if (!result) return h("td.muted", { colspan: 3 }, error?.detail);
  const answer = figures(result)
    .slice(0, result.move ? 2 : 1)
    .map(([name, text]) => `${name} ${text}`);
  return [h("td", answer.join(", ")), h("td", number(stats.nodes)), h("td", duration(stats.search_ms))];
}

function remark(text) {
  return h("td.muted.remark", { colspan: COLUMNS.length - 1 }, text);
}
