// A game in progress: its board, and the panel beside it.

import { board } from "../boards/index.js";
import { fill, h } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { copyButtons } from "../lib/snippets.js";
import { Work } from "../lib/work.js";
import { effort, moveValues } from "./analysis.js";
import { Match } from "./match.js";
import { joinChance } from "./narration.js";

const THINKING_MS = [100, 500, 2000, 5000];
const MOST_EVENTS = 6;

/**
 * `onSave` is given the game and its settings whenever they change, in the form that `open` takes. `onRestart` is called
 * before the person starts another game, and `onError` with whatever has stopped this one.
 */
export function createTable({ currentWork, onSave, onRestart, onError, currentModel }) {
  let game;
  let match;

  const place = h("div.table");
  const [heading, blurb, status] = [h("h2"), h("p.muted"), h("p.status", { role: "status" })];
  const [analysis, record] = [h("div.analysis"), h("ol.record", { "aria-label": "Moves played", tabindex: 0 })];
  const level = h("input", { type: "range", min: 1, max: 10, value: 6, oninput: save });
  const levelShown = h("output", { "aria-hidden": "true" });
  const time = h(
    "select",
    { onchange: save },
    THINKING_MS.map((ms) => h("option", { value: ms, selected: ms === 500 }, `${ms / 1000} s`)),
  );
  const [seat, size] = [h("select", { onchange: restart }), h("select", { onchange: restart })];
  const [seatField, sizeField] = [h("label.field", "You play", seat), h("label.field", "Board", size)];
  const hintButton = h("button.primary", { onclick: () => match.hint() }, "Hint");
  const undoButton = h("button", { onclick: () => match.undo() }, "Undo");
  const reviewButton = h("button", { onclick: review }, "Review");
  const actions = h(
    "div.row.actions",
    hintButton,
    undoButton,
    h("button", { onclick: restart }, "New game"),
    reviewButton,
  );
  const stage = h("section.card.stage", { "aria-label": "Board" }, status, place, actions);
  const panel = h(
    "section.card.panel",
    { "aria-label": "Game" },
    h("div", heading, blurb),
    h("label.field", h("span", "Level ", levelShown), level),
    h("div.pickers", seatField, h("label.field", "Thinks up to", time), sizeField),
    analysis,
    record,
    h(
      "div.row.last",
      copyButtons(currentWork, () => match.request()),
    ),
  );

  /** Shows one of `listGames`, where `saved` left it. */
  function open(chosen, saved = {}) {
    game = chosen;
    heading.textContent = game.label;
    fill(
      blurb,
      [game.summary, game.advice].join(" "),
      game.link && [" ", h("a", { href: game.link }, "Edit its rules.")],
    );
    fill(
      seat,
      game.sides.map((side, player) => h("option", { value: player, selected: player === saved.seat }, side)),
    );
    const sizeOption = (side) =>
      h("option", { value: side, selected: side === saved.opening?.options?.size }, `${side} × ${side}`);
    fill(size, game.sizes?.map(sizeOption));
    seatField.hidden = game.sides.length < 2 || Boolean(game.startsAnywhere);
    sizeField.hidden = !game.sizes;
    level.value = saved.level ?? level.value;
    if (THINKING_MS.includes(saved.timeMs)) time.value = saved.timeMs;
    fill(place);
    start(saved);
  }

  function restart() {
    match.abandon();
    onRestart?.();
    start({});
  }

  function start({ opening = game.opening(Number(size.value)), ...saved }) {
    match?.abandon();
    const ownSeat = game.startsAnywhere ? (saved.seat ?? null) : Number(seat.value);
    match = new Match(
      { ...saved, opening, seat: ownSeat },
      {
        settings: () => ({ level: Number(level.value), timeMs: Number(time.value), model: currentModel?.() }),
        sides: game.sides,
        onBusy() {
          place.ariaBusy = "true";
          save();
        },
        onChange: render,
      },
    );
    match.resume();
  }

  function save() {
    levelShown.value = level.value;
    const { opening, moves, ownTurns } = match;
    const settings = { level: Number(level.value), timeMs: Number(time.value) };
    onSave({ opening: game.isDescribed ? undefined : opening, seat: match.seat, moves, ownTurns, ...settings });
  }

  function review() {
    if (reviewButton.ariaDisabled === "false") Work.start("review/game", { problem: match.problem });
  }

  function render() {
    const { state, earlier, analysis: search, awaitsPerson, error } = match;
    const onMove = awaitsPerson ? (move) => match.play(move) : undefined;
    const hint = search?.isHint ? search.job.result.move : undefined;
    const hasSecrets = match.isHidden || match.opening.game === "tricks";
    save();
    place.ariaBusy = String(match.busy);
    fill(status, describe(match), error && h("button", { onclick: () => match.resume() }, "Try again"));
    status.dataset.mood = error ? "error" : state.payoffs ? "over" : awaitsPerson ? "yours" : "waiting";
    hintButton.ariaDisabled = String(!awaitsPerson);
    undoButton.ariaDisabled = String(!match.ownTurns.length);
    reviewButton.ariaDisabled = String(!match.moves.length || Boolean(hasSecrets && !state?.payoffs));
    if (error) return onError?.(error);
    const problem = match.seenProblem;
    fill(place, board({ problem, state, earlier, seat: match.seat ?? 0, sides: match.names, hint, onMove }));
    fill(analysis, searchReport(search, hasSecrets, onMove));
    fill(
      record,
      problem.moves.map((move) => h("li", String(move))),
    );
    record.scrollTop = record.scrollHeight;
  }

  function setLevel(value) {
    level.value = value;
    save();
  }

  return { stage, panel, open, restart, setLevel, close: () => match?.abandon() };
}

function searchReport(search, hasSecrets, onMove) {
  if (!search) return h("p.muted.small", "The values of the best moves appear here, from −1 (a loss) to +1 (a win).");
  if (search.isHint) return [h("h3", "Your best moves"), moveValues(search.job, onMove), effort(search.job)];
  if (hasSecrets)
    return h("p.muted.small", "What deepen weighed is not shown: it would give away what you cannot see.");
  return [h("h3", "What deepen weighed, from its side"), moveValues(search.job), effort(search.job)];
}

function describe({ state, seat, error, busy, analysis, events }) {
  if (error) return error.message;
  const told = [...joinChance(events).slice(-MOST_EVENTS), state.remark].filter(Boolean).join(" ");
  const next = prompt({ state, seat, busy, analysis });
  return h("span", told && [h("span.events", told), " "], h("span.prompt", next));
}

function prompt({ state, seat, busy, analysis }) {
  if (state.payoffs) return verdict(state.payoffs, seat ?? 0);
  if (state.player === "chance") return "Rolling…";
  if (state.player !== seat) return "deepen is thinking…";
  if (busy) return "Looking for your best move…";
  if (analysis?.isHint) return `Try ${analysis.job.result.move}. Your move.`;
  return state.moves.join() === "pass" ? "Your move: you can only pass." : "Your move.";
}

function verdict(payoffs, seat) {
  const [own, best] = [payoffs[seat], Math.max(...payoffs.toSpliced(seat, 1))];
  const points = payoffs.every((payoff) => [-1, 0, 1].includes(payoff)) ? "" : ` Your payoff is ${number(own)}.`;
  if (payoffs.length === 1) return `The game is over, with a payoff of ${number(own)}.`;
  if (payoffs.every((payoff) => payoff === own)) return `A draw.${points}`;
  return (own >= best ? "You win!" : "deepen wins.") + points;
}
