// The answer to a model of variables and constraints: its values, its schedule, and what it had to break.

import { h } from "../lib/dom.js";
import { counted, number } from "../lib/format.js";
import { timeline } from "./timeline.js";
import { variables } from "./variables.js";

export function model(problem, { solution, conflict, broken }, { width }) {
  if (conflict) {
    const culprits = conflict.map((index) => h("li", h("code", textOf(problem.constraints[index]))));
    return [h("p", "These constraints cannot all hold:"), h("ul", culprits)];
  }
  const breach = ({ name, count, cost }) =>
    h("li", `${name}: broken ${counted(count, "time")}, at a cost of ${number(cost)}`);
  return (
    solution && [
      schedule(problem, solution, width),
      variables(solution, { plotsPermutations: true, names: Object.values(problem.names ?? {}).flat() }),
      broken?.length > 0 && h("ul", broken.map(breach)),
    ]
  );
}

function textOf(constraint) {
  return [constraint.that ?? constraint].flat().join("\n");
}

/**
 * Tasks are known from a `no_overlap` or `cumulative`: the first variable that it names holds their starts, and the next
 * array of that shape their durations. If it names a third of that shape in a condition, that is each task's machine.
 */
function schedule({ constraints = [], constants }, solution, width) {
  const arrays = new Map(Object.entries({ ...constants, ...solution }).filter(([, value]) => Array.isArray(value)));
  const shape = (value) => (Array.isArray(value) ? `[${value.map(shape)}]` : typeof value);
  for (const text of [constraints].flat().map(textOf)) {
    const call = /\b(?:no_overlap|cumulative)\((.*)/s.exec(text)?.[1] ?? "";
    const named = [...new Set(call.match(/\w+/g))].filter((name) => arrays.has(name));
    const starts = named.find((name) => Object.hasOwn(solution, name));
    const alike = named.filter((name) => name !== starts && shape(arrays.get(name)) === shape(arrays.get(starts)));
    const machines = alike.find((name) => new RegExp(`\\bif ${name}\\b`).test(call));
    const durations = alike.find((name) => name !== machines);
    if (!starts || !durations) continue;
    const tasks = cellsOf(arrays.get(starts)).map((indexes) => {
      const at = (name) => indexes.reduce((part, index) => part[index], arrays.get(name));
      const lane = machines ? `${machines} ${at(machines)}` : `${starts}[${indexes[0]}]`;
      return { lane, from: at(starts), to: at(starts) + at(durations), name: indexes.join("."), colour: indexes[0] };
    });
    const lanes = [...Map.groupBy(tasks, ({ lane }) => lane)].map(([name, bars]) => ({ name, bars }));
    lanes.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
    return [
      timeline(lanes, width, `A schedule of ${counted(tasks.length, "task")}`),
      h("p.muted.small", `Each bar begins at ${starts} and lasts ${durations}.`),
    ];
  }
  return null;
}

function cellsOf(value) {
  return Array.isArray(value) ? value.flatMap((part, index) => cellsOf(part).map((rest) => [index, ...rest])) : [[]];
}
