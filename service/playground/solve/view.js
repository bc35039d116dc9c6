// The Solve section: pick an example, edit its request, run it and see the answer.

import { resumeJob, runJob, storedProblem, storeProblem } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { createEditor } from "../lib/editor.js";
import { title } from "../lib/format.js";
import { copyButtons } from "../lib/snippets.js";
import { Work } from "../lib/work.js";
import { PICTURES, picture } from "../pictures/index.js";
import { OWN_GAME } from "../play/games.js";
import { compare, learns } from "./compare.js";
import { facts, footnotes } from "./facts.js";

const TRACED_TYPES = ["graph", "grid"];
const QUERY_FIELDS = ["start", "goal", "goals", "via", "closed", "weights", "sources", "targets", "within"];
const TIMES_MS = [10, 100, 1000, 5000, 30_000];

export function solveView({ algorithms, examples }) {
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
  const editor = createEditor({ label: "Request, as JSON", onInput: edited, onSubmit: run });
  const runButton = h("button.primary", { onclick: run, title: "Ctrl+Enter" }, "Run");
  const stopButton = h("button", { onclick: () => activity.abort(), hidden: true }, "Stop");
  const playButton = h("button", { onclick: play }, "Play it");
  const storeButton = h("button", { onclick: store, title: "Store the map, and query it by its id" }, "Store it");
  const resetButton = h("button.quiet", { onclick: reset }, "Restore the example");
  const staleNote = h(
    "p.warning",
    { role: "alert", hidden: true },
    "The request has changed since this answer. Run it again.",
  );
  const [heading, canvas, notes, comparison] = [
    h("div.facts", { role: "status" }),
    h("div.picture"),
    h("div"),
    h("div"),
  ];
  const answer = h("div.card.answer", staleNote, heading, canvas, notes);
  const element = h(
    "div.solve",
    h(
      "section.card.request",
      { "aria-label": "Request" },
      h("label.field", "Example", examplePicker),
      summary,
      h("div.pickers", h("label.field", "Algorithm", algorithmPicker), h("label.field", "Time", timePicker)),
      editor.element,
      h("div.row", runButton, h("button", { onclick: compareAll }, "Compare"), playButton, storeButton, stopButton),
      h(
        "div.row",
        copyButtons(
          () => work,
          () => editor.read(),
        ),
        resetButton,
      ),
    ),
    h("section.results", { "aria-label": "Answer" }, answer, comparison),
  );

  let work;
  let opened; // The example.
  let activity = new AbortController();
  let latestShown = 0;
  let answered; // The request that the answer shown belongs to, as text. The same for the comparison.
  let compared;
  let running;

  function open(name) {
    const example = examples.find((one) => one.name === name) ?? [...groups.values()][0][0];
    const next = Work.open("solve", example.name);
    if (next.id === work?.id) return;
    [work, opened, examplePicker.value, summary.textContent] = [next, example, example.name, example.summary];
    const { text, private: { jobId, sent } = {} } = work.data;
    if (typeof text === "string") editor.text = text;
    else editor.write(example.request, { rewind: true });
    resetButton.hidden = text === undefined;
    describeRequest();
    activity.abort();
    activity = new AbortController();
    for (const place of [heading, canvas, notes, comparison]) fill(place);
    [answered, compared, stopButton.hidden, answer.ariaBusy] = [undefined, undefined, true, "false"];
    markStale();
    // Nobody should run a stranger's request, or get a stored model, just by looking.
    if (jobId) follow((options) => resumeJob(jobId, options), sent);
    else if (text !== undefined || learns(example.request.algorithm))
      fill(heading, h("p.muted", "Press Run to send this request."));
    else run();
  }

  function reset() {
    work.successor();
    open(opened.name);
  }

  /** An example that has not been changed needs no keeping. */
  function keep(changes) {
    const isChanged = JSON.stringify(editor.peek()) !== JSON.stringify(opened.request);
    work.save({ ...work.data, text: isChanged ? editor.text : undefined, ...changes });
    resetButton.hidden = !isChanged;
  }

  function edited() {
    keep({});
    describeRequest();
    markStale();
  }

  function markStale() {
    const [written, isBusy] = [JSON.stringify(editor.peek()), answer.ariaBusy === "true"];
    const isStale = answered !== undefined && answered !== written;
    for (const place of [heading, canvas, notes]) place.classList.toggle("stale", isStale);
    staleNote.hidden = !isStale || (isBusy && running === written);
    canvas.inert = !staleNote.hidden; // A click on an old grid would undo what has been typed.
    comparison.hidden = compared !== written;
  }

  function play() {
    if (editor.read()) Work.start(`play/${OWN_GAME}`, { own: editor.peek().problem });
  }

  async function store() {
    let problem;
    await act(async (request) => {
      const fields = Object.entries(request.problem);
      const [query, lasting] = [true, false].map((wanted) =>
        fields.filter(([name]) => QUERY_FIELDS.includes(name) === wanted),
      );
      problem = { type: "graph", ref: await storeProblem(Object.fromEntries(lasting)), ...Object.fromEntries(query) };
    });
    if (problem) amend({ problem });
    describeRequest();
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
    storeButton.hidden = request.problem?.type !== "graph" || "ref" in request.problem;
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
    keep({});
    run();
  }

  /** Does one thing at a time with the request: starting another stops the last, and hides what it finds. */
  async function act(steps, request = editor.read()) {
    if (!request) return;
    activity.abort();
    const own = (activity = new AbortController());
    const current = () => own === activity;
    stopButton.hidden = false;
    answer.ariaBusy = "true";
    running = JSON.stringify(request);
    markStale();
    try {
      await steps(request, own.signal, current);
    } catch (error) {
      if (current()) editor.showErrors(error.errors?.length ? error.errors : [{ detail: error.message }]);
    }
    if (!current()) return;
    if (document.activeElement === stopButton) runButton.focus();
    stopButton.hidden = true;
    answer.ariaBusy = "false";
    markStale();
  }

  function run() {
    return follow((options, request) => runJob(traced(request), options));
  }

  function follow(start, sent) {
    return act(async (request, signal, current) => {
      const onProgress = async (job) => {
        if (!current()) return;
        if (job.id !== work.data.private?.jobId) keep({ private: { jobId: job.id, sent: request } });
        await show(request, job);
      };
      const job = await start({ signal, onProgress }, request);
      await onProgress(job);
      if (current() && job.error) editor.showErrors(job.error.errors?.length ? job.error.errors : [job.error]);
    }, sent);
  }

  function compareAll() {
    return act(async (request, signal) => {
      const { type } = await whole(request.problem);
      compared = JSON.stringify(request);
      markStale();
      const onPick = (_, job) => show(request, job);
      await compare(comparison, traced(request), fitting({ problem: { type } }), { signal, onPick }).catch((error) => {
        fill(comparison);
        throw error;
      });
    });
  }

  async function show(request, job) {
    const [turn, { id }] = [++latestShown, work];
    const edit = request.problem.ref ? undefined : (problem) => amend({ problem });
    const drawn = await picture(await whole(request.problem), job, { width: canvas.clientWidth || 600, edit });
    if (turn !== latestShown || id !== work.id) return;
    fill(heading, facts(job));
    fill(canvas, drawn);
    fill(notes, footnotes(job));
    answered = JSON.stringify(request);
    markStale();
  }

  return { element, open };
}

/** Asks for the states in the order explored, which the pictures animate. */
function traced(request) {
  const { problem, params = {} } = request;
  const isPlainRoute =
    !["via", "sources", "within"].some((name) => problem?.[name]) && !problem?.ref && !params?.alternatives;
  const wanted = TRACED_TYPES.includes(problem?.type) && isPlainRoute && params?.constructor === Object;
  return wanted ? { ...request, params: { trace: true, ...params } } : request;
}

async function whole(problem) {
  if (problem?.graph?.ref) return { ...problem, graph: await storedProblem(problem.graph.ref) };
  if (typeof problem?.ref !== "string") return problem ?? {};
  const { ref, ...query } = problem;
  return { ...(await storedProblem(ref)), ...query };
}
