// Trains an opponent for the rules being edited, and shows its learning curve.

import { isFinished, resumeJob, runJob, succeeded } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { compact, number } from "../lib/format.js";
import { learningCurve } from "../pictures/learning.js";
import { mayHide } from "../play/match.js";

const LENGTHS = { "10 seconds": 10_000, "1 minute": 60_000, "5 minutes": 300_000, "30 minutes": 1_800_000 };
const NOT_LEARNT_FROM = ["description", "player_names", "view", "evaluate", "max_plies"];

/** `onSave` is given what `open` needs to go on after a reload: { jobId, model, learnt, isUsed }. */
export function createTraining(algorithms, { onSave, onError, onPlay }) {
  let rules;
  let saved = {};
  let activity = new AbortController();
  let isRunning = false;

  const length = h(
    "select",
    Object.entries(LENGTHS).map(([name, ms]) => h("option", { value: ms, selected: ms === 60_000 }, name)),
  );
  const trainButton = h("button.primary", { onclick: () => (isRunning ? activity.abort() : train()) });
  const playButton = h("button", { onclick: () => use(true) }, "Play the trained opponent");
  const plainButton = h("button", { onclick: () => use(false) }, "Play the untrained one");
  const [news, progress, curve] = [h("p", { "aria-live": "polite" }), h("p.muted.small"), h("div.picture")];
  const element = h(
    "section.card.training",
    { "aria-label": "Training" },
    h("h2", "Train the opponent"),
    h("div.row", h("label.field", "Train for", length), trainButton, playButton, plainButton),
    news,
    curve,
    progress,
  );

  const fits = () => rules && saved.learnt === identity(rules);
  const model = () => (fits() && saved.isUsed ? saved.model : undefined);

  function open(earlier = {}) {
    [saved, rules, isRunning, activity] = [earlier, undefined, false, new AbortController()];
    fill(curve);
    fill(progress);
    if (saved.jobId) watch((options) => resumeJob(saved.jobId, options));
    render();
  }

  function setRules(changed) {
    rules = changed;
    render();
  }

  function train() {
    const wanted = mayHide({ rules }) ? ["cfr"] : ["learn", "self_play"];
    const algorithm = wanted.find((name) => algorithms.some((one) => one.name === name));
    const budget = { time_ms: Number(length.value) };
    save({ jobId: undefined, model: undefined, learnt: identity(rules), isUsed: false });
    watch((options) => runJob({ problem: { type: "game", rules }, algorithm, budget, priority: "low" }, options));
  }

  async function watch(start) {
    const own = (activity = new AbortController());
    const show = (job) => {
      if (own !== activity) return;
      if (job.id !== saved.jobId) save({ jobId: job.id });
      fill(curve, learningCurve(job, curve.clientWidth || 320));
      progress.textContent = describe(job);
    };
    isRunning = true;
    render();
    try {
      const job = await start({ signal: own.signal, onProgress: show });
      show(job);
      if (own === activity && job.status !== "cancelled") save({ model: succeeded(job).result.model });
    } catch (error) {
      if (own !== activity) return;
      save({ jobId: undefined });
      if (error.status !== 404) onError(error); // An expired job's model is still there.
    }
    if (own !== activity) return;
    isRunning = false;
    render();
  }

  function use(isUsed) {
    save({ isUsed });
    render();
    (isUsed ? plainButton : playButton).focus({ preventScroll: true });
    onPlay();
  }

  function save(changes) {
    onSave((saved = { ...saved, ...changes }));
  }

  function render() {
    const isReady = Boolean(saved.model && fits());
    trainButton.textContent = isRunning ? "Stop" : "Train";
    playButton.hidden = !isReady || saved.isUsed;
    plainButton.hidden = !isReady || !saved.isUsed;
    curve.classList.toggle("stale", !fits());
    if (saved.learnt && rules && !fits())
      news.textContent = "The rules have changed since this training began. Train again.";
    else if (isRunning) news.textContent = "Training. You can play meanwhile, and Stop keeps what has been learnt.";
    else if (!isReady) news.textContent = "deepen learns your game by playing against itself.";
    else
      news.textContent = `${saved.isUsed ? "You are playing the trained opponent" : "Training is done"}. Its model is ${saved.model}.`;
  }

  return { element, open, setRules, model };
}

function identity(rules) {
  return JSON.stringify(Object.entries(rules).filter(([name]) => !NOT_LEARNT_FROM.includes(name)));
}

function describe(job) {
  if (!job.stats) return isFinished(job) ? "" : job.status === "queued" ? "Waiting for a worker…" : "Starting…";
  const { games, training, exploitability } = job.result ?? {};
  return [
    `${games === undefined ? `${compact(job.stats.nodes)} nodes` : `${compact(games)} games`} in ${Math.round(job.stats.search_ms / 1000)} s.`,
    Number.isFinite(training?.score) &&
      `It scored ${Math.round(100 * training.score)}% in its last test: ${job.stats.opponent}.`,
    Number.isFinite(exploitability) && `A perfect opponent would gain ${number(exploitability)} a game.`,
  ]
    .filter(Boolean)
    .join(" ");
}
