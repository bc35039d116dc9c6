// One game between a person and the service. It knows no rules: it asks for every position.

import { position, runJob } from "../lib/api.js";
import { pause, prefersReducedMotion } from "../lib/dom.js";
import { asSeenBy } from "./cards.js";

const TOP_MOVES = 5;
const HINT_MS = 1000;
const LEAST_TURN_MS = 450; // A reply that comes sooner is hard to follow.

export class Match {
  moves = [];
  ownTurns = []; // How many moves had been played before each of the person's.
  state; // The service's description of the position.
  analysis; // The latest search: { job, isHint }.
  error;
  activity = new AbortController();
  busy = false;

  /**
   * `seat` is the person's player, or null for whoever moves first. `settings` gives the level and the time.
   * `onBusy` is called as soon as work starts, and `onChange` whenever there is something new to show.
   */
  constructor(opening, seat, settings, { onBusy, onChange }) {
    Object.assign(this, { opening, seat, settings, onBusy, onChange });
  }

  get problem() {
    return { ...this.opening, moves: [...(this.opening.moves ?? []), ...this.moves] };
  }

  get awaitsPerson() {
    return !this.busy && !this.error && this.state?.player === this.seat && !this.state.payoffs;
  }

  /** The request for the move of whoever is to play. */
  request(level = this.settings().level, timeMs = this.settings().timeMs) {
    const problem = asSeenBy(this.state?.player ?? this.seat, this.problem);
    return { problem, params: { level, top: TOP_MOVES }, budget: { time_ms: timeMs } };
  }

  play(move) {
    if (!this.awaitsPerson) return;
    this.ownTurns.push(this.moves.length);
    this.moves.push(move);
    this.resume();
  }

  undo() {
    if (!this.ownTurns.length) return;
    this.moves.length = this.ownTurns.pop();
    this.analysis = undefined;
    this.resume();
  }

  hint() {
    if (!this.awaitsPerson) return;
    this.work(async (unlessAbandoned, signal) => {
      this.onChange();
      this.analysis = { job: await unlessAbandoned(search(this.request(10, HINT_MS), signal)), isHint: true };
    });
  }

  /** Plays for chance and for the service until it is the person's turn, or the end. */
  resume() {
    this.work(async (unlessAbandoned, signal) => {
      if (this.analysis?.isHint) this.analysis = undefined;
      while (true) {
        this.state = await unlessAbandoned(position(this.problem));
        const { player, payoffs, moves, probabilities } = this.state;
        if (typeof player === "number") this.seat ??= player;
        if (payoffs || player === this.seat) return;
        this.onChange();
        const paced = pause(prefersReducedMotion() ? 0 : LEAST_TURN_MS);
        const job = player === "chance" ? undefined : await unlessAbandoned(search(this.request(), signal));
        await unlessAbandoned(paced);
        if (job) this.analysis = { job, isHint: false };
        this.moves.push(job ? job.result.move : draw(moves, probabilities));
      }
    });
  }

  abandon() {
    this.activity.abort();
  }

  /** Does one thing at a time: starting another abandons the last, wherever it is waiting. */
  async work(steps) {
    this.abandon();
    const { signal } = (this.activity = new AbortController());
    const unlessAbandoned = (promise) => promise.finally(() => signal.throwIfAborted());
    [this.busy, this.error] = [true, undefined];
    this.onBusy();
    try {
      await steps(unlessAbandoned, signal);
    } catch (error) {
      if (!signal.aborted) this.error = error;
    }
    if (signal.aborted) return;
    this.busy = false;
    this.onChange();
  }
}

async function search(request, signal) {
  const job = await runJob(request, { signal });
  if (job.status !== "succeeded") throw new Error(job.error?.detail ?? "The search was cancelled.");
  return job;
}

function draw(outcomes, probabilities) {
  let left = Math.random();
  return outcomes.find((_, index) => (left -= probabilities[index]) < 0) ?? outcomes.at(-1);
}
