// The Solve section: pick an example, edit its request, run it and see the answer.

import { runJob, storedProblem } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { title } from "../lib/format.js";
import { copyButtons } from "../lib/snippets.js";
import { PICTURES, picture } from "../pictures/index.js";
import { compare, LEARNERS } from "./compare.js";
import { createEditor } from "./editor.js";
import { facts, footnotes } from "./facts.js";

const TRACED_TYPES = ["graph", "grid"];
const TIMES_MS = [10, 100, 1000, 5000, 30_000];

export function solveView(algorithms, examples, playGame) {
  const order = Object.keys(PICTURES);
  const typeOf = (example) => example.request.problem.type;
  const groups = Map.groupBy(
    examples.toSorted((a, b) => order.indexOf(typeOf(a)) - order.indexOf(typeOf(b))),
    typeOf,
  );
  const options = (group) => group.map(({ name }) => h("option", { value: name }, title(name)));
  const examplePicker = h(
    "select",
    { onchange: () => (location.hash = `solve/${examplePicker.value}`) },
    [...groups].map(([type, group]) => h("optgroup", { label: title(type) }, options(group))),
  );
  const algorithmPicker = h("select", { onchange: () => amend({ algorithm: algorithmPicker.value }) });
  const timePicker = h("select", {
    onchange: () => amend({ budget: { ...editor.peek()?.budget, time_ms: Number(timePicker.value) } }),
  });
  const summary = h("p.muted.summary");
  const editor = createEditor({ onInput: describeRequest, onSubmit: run });
  const runButton = h("button.primary", { onclick: run, title: "Ctrl+Enter" }, "Run");
  const stopButton = h("button", { onclick: () => activity.abort(), hidden: true }, "Stop");
  const playButton = h("button", { onclick: () => editor.read() && playGame(editor.peek().problem) }, "Play it");
  const [heading, canvas, notes, comparison] = [
    h("div.facts", { role: "status" }),
    h("div.picture"),
    h("div"),
    h("div"),
  ];
  const answer = h("div.card.answer", heading, canvas, notes);
  const element = h(
    "div.solve",
    h(
      "section.card.request",
      { "aria-label": "Request" },
      h("label.field", "Example", examplePicker),
      summary,
      h("div.pickers", h("label.field", "Algorithm", algorithmPicker), h("label.field", "Time", timePicker)),
      editor.element,
      h("div.row", runButton, h("button", { onclick: compareAll }, "Compare"), playButton, stopButton),
      h(
        "div.row",
        copyButtons(() => editor.read()),
      ),
    ),
    h("section.results", { "aria-label": "Answer" }, answer, comparison),
  );

  let opened;
  let activity = new AbortController();
  let latestShown = 0;

  function open(name) {
    const example = examples.find((one) => one.name === (name ?? opened)) ?? [...groups.values()][0][0];
    if (example.name === opened) return;
    examplePicker.value = opened = example.name;
    summary.textContent = example.summary;
    editor.write(example.request, { rewind: true });
    describeRequest();
    activity.abort();
    activity = new AbortController();
    for (const place of [heading, canvas, notes, comparison]) fill(place);
    stopButton.hidden = true;
    answer.ariaBusy = "false";
    // Learning stores a model, which nobody should get just by looking.
    if (LEARNERS.includes(example.request.algorithm)) fill(heading, h("p.muted", "Press Run to train a model."));
    else run();
  }

  function fitting(request) {
    const type = request.problem?.type;
    return algorithms.filter(({ problems }) => !type || problems.includes(type));
  }

  function describeRequest() {
    const request = editor.peek();
    if (!request) return;
    const names = new Set(["auto", ...fitting(request).map(({ name }) => name)]);
    fill(
      algorithmPicker,
      [...names].map((name) => h("option", name)),
    );
    algorithmPicker.value = request.algorithm ?? "auto";
    const { time_ms: sent, nodes, depth } = request.budget ?? {};
    const timeMs = Number.isInteger(sent) ? sent : nodes || depth ? 60_000 : 1000;
    const times = [...new Set([...TIMES_MS, timeMs])].sort((a, b) => a - b);
    fill(
      timePicker,
      times.map((ms) => h("option", { value: ms, selected: ms === timeMs }, `${ms / 1000} s`)),
    );
    playButton.hidden = request.problem?.type !== "game";
  }

  /** Changes fields of the request, drops the parameters that its algorithm then lacks, and runs it. */
  function amend(changes) {
    const before = editor.read();
    if (!before) return;
    const request = { ...before, ...changes };
    if (changes.algorithm && request.params) {
      const known = fitting(request).find(({ name }) => name === changes.algorithm)?.params.properties ?? {};
      request.params = Object.fromEntries(
        Object.entries(request.params).filter(([name]) => Object.hasOwn(known, name)),
      );
    }
    editor.write(request);
    run();
  }

  /** Does one thing at a time with the request: starting another stops the last, and hides what it finds. */
  async function act(work) {
    const request = editor.read();
    if (!request) return;
    activity.abort();
    const own = (activity = new AbortController());
    const current = () => own === activity;
    stopButton.hidden = false;
    answer.ariaBusy = "true";
    try {
      await work(traced(request), own.signal, current);
    } catch (error) {
      if (current()) editor.showErrors(error.errors?.length ? error.errors : [{ detail: error.message }]);
    }
    if (!current()) return;
    if (document.activeElement === stopButton) runButton.focus();
    stopButton.hidden = true;
    answer.ariaBusy = "false";
  }

  function run() {
    return act(async (request, signal, current) => {
      const onProgress = (job) => current() && show(request, job);
      const job = await runJob(request, { signal, onProgress });
      if (!current()) return;
      await show(request, job);
      if (job.error) editor.showErrors(job.error.errors?.length ? job.error.errors : [job.error]);
    });
  }

  function compareAll() {
    return act(async (request, signal) => {
      const { type } = await whole(request.problem);
      await compare(comparison, request, fitting({ problem: { type } }), { signal, onPick: show }).catch((error) => {
        fill(comparison);
        throw error;
      });
    });
  }

  async function show(request, job) {
    const [turn, example] = [++latestShown, opened];
    const edit = request.problem.ref ? undefined : (problem) => amend({ problem });
    const drawn = await picture(await whole(request.problem), job, { width: canvas.clientWidth || 600, edit });
    if (turn !== latestShown || example !== opened) return;
    fill(heading, facts(job));
    fill(canvas, drawn);
    fill(notes, footnotes(job));
  }

  return { element, open };
}

/** Asks for the states in the order explored, which the pictures animate. */
function traced(request) {
  const { problem, params = {} } = request;
  const wanted = TRACED_TYPES.includes(problem?.type) && params?.constructor === Object;
  return wanted ? { ...request, params: { trace: true, ...params } } : request;
}

async function whole(problem) {
  if (typeof problem?.ref !== "string") return problem ?? {};
  const { ref, ...query } = problem;
  return { ...(await storedProblem(ref)), ...query };
}
