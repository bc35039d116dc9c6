// One game between a person and the service. It knows no rules: it asks for every position.

import { position, runJob, succeeded } from "../lib/api.js";
import { pause, prefersReducedMotion } from "../lib/dom.js";
import { randomId } from "../lib/work.js";
import { asSeenBy } from "./cards.js";
import { narrate } from "./narration.js";

const TOP_MOVES = 5;
const HINT_MS = 1000;
const LEAST_TURN_MS = 450; // A reply that comes sooner is hard to follow.

export class Match {
  state; // The service's description of the position, as the person may see it. The end shows everything.
  earlier; // The state just after the person's last move, to show what the others have changed since.
  events = []; // In words, what has happened since the person last moved.
  untold = []; // Who made each of the moves that `state` does not show yet.
  analysis; // The latest search: { job, isHint }.
  error;
  activity = new AbortController();
  busy = false;
  session = randomId();

  /**
   * `seat` is the person's player, or null for whoever moves first, and `ownTurns` says how many moves had been played
   * before each of the person's. `settings` gives the level, the time and the model. `onBusy` is called as soon as work
   * starts, and `onChange` whenever there is something new to show.
   */
  constructor({ opening, seat, moves = [], ownTurns = [] }, { settings, sides, onBusy, onChange }) {
    Object.assign(this, {
      opening,
      seat,
      moves: [...moves],
      ownTurns: [...ownTurns],
      settings,
      sides,
      onBusy,
      onChange,
    });
  }

  get problem() {
    return { ...this.opening, moves: [...(this.opening.moves ?? []), ...this.moves] };
  }

  /** The problem with its moves as the person saw them. */
  get seenProblem() {
    return { ...this.opening, moves: this.state.history ?? this.problem.moves };
  }

  /** The players' names. Two who have none of their own are the person and deepen. */
  get names() {
    const isUnnamed = this.sides.length === 2 && !this.opening.game && !this.opening.rules?.player_names;
    return isUnnamed ? this.sides.map((_, player) => (player === this.seat ? "you" : "deepen")) : this.sides;
  }

  get isHidden() {
    return mayHide(this.opening);
  }

  get awaitsPerson() {
    return !this.busy && !this.error && this.state?.player === this.seat && !this.state.payoffs;
  }

  /** The request for the move of whoever is to play. */
  request({ level, timeMs, model } = this.settings()) {
    const problem = asSeenBy(this.state?.player ?? this.seat, this.problem);
    return { problem, params: { level, top: TOP_MOVES, model }, budget: { time_ms: timeMs }, priority: "high" };
  }

  play(move) {
    if (!this.awaitsPerson) return;
    this.ownTurns.push(this.moves.length);
    this.events = [];
    this.advance(move, this.seat);
    this.resume();
  }

  undo() {
    if (!this.ownTurns.length) return;
    this.moves.length = this.ownTurns.pop();
    [this.analysis, this.earlier, this.untold, this.events] = [undefined, undefined, [], []];
    this.resume();
  }

  hint() {
    if (!this.awaitsPerson) return;
    this.work(async (unlessAbandoned, signal) => {
      this.onChange();
      const request = this.request({ ...this.settings(), level: 10, timeMs: HINT_MS });
      this.analysis = { job: succeeded(await unlessAbandoned(runJob(request, { signal }))), isHint: true };
    });
  }

  /** Plays for chance and for the service until it is the person's turn, or the end. */
  resume() {
    this.work(async (unlessAbandoned, signal) => {
      if (this.analysis?.isHint) this.analysis = undefined;
      while (true) {
        const whole = await unlessAbandoned(position(this.problem));
        const { player, payoffs, moves, probabilities } = whole;
        if (typeof player === "number") this.seat ??= player;
        if (this.isHidden && player === "chance") {
          this.advance(draw(moves, probabilities), player); // A deal is shown whole.
          continue;
        }
        this.show(this.isHidden && !payoffs ? await unlessAbandoned(position(this.problem, this.seat ?? 0)) : whole);
        if (payoffs || player === this.seat) return;
        this.onChange();
        const paced = pause(prefersReducedMotion() ? 0 : LEAST_TURN_MS);
        const search = player !== "chance" && runJob({ ...this.request(), session: this.session }, { signal });
        const job = search && succeeded(await unlessAbandoned(search));
        await unlessAbandoned(paced);
        if (job) this.analysis = { job, isHint: false };
        this.advance(job ? job.result.move : draw(moves, probabilities), player);
      }
    });
  }

  advance(move, player) {
    this.moves.push(move);
    this.untold.push(player);
  }

  show(state) {
    const before = this.state;
    this.state = state;
    if (this.untold.includes(this.seat)) this.earlier = state;
    const { seat, names: sides, seenProblem: problem } = this;
    this.events.push(...narrate({ problem, before, state, movers: this.untold.splice(0), seat, sides }));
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

/** Whether a problem's rules may keep something from a player. Stored ones cannot be read here. */
export function mayHide({ rules, ref }) {
  return Boolean(ref || rules?.visible || [rules?.actions, rules?.chance].flat().some((action) => action?.seen_by));
}

function draw(outcomes, probabilities) {
  let left = Math.random();
  return outcomes.find((_, index) => (left -= probabilities[index]) < 0) ?? outcomes.at(-1);
}
