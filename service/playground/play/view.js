// The Play section: a game against the service.

import { board } from "../boards/index.js";
import { fill, h } from "../lib/dom.js";
import { copyButtons } from "../lib/snippets.js";
import { effort, moveValues } from "./analysis.js";
import { dealUnknown } from "./cards.js";
import { Match } from "./match.js";
import { listGames } from "./games.js";

const OWN_GAME = "yours";
const THINKING_MS = [100, 500, 2000, 5000];

export function playView(games, examples) {
  let offered = listGames(games, examples);
  let chosen;
  let match;

  const menu = h("nav.chips", { "aria-label": "Games" });
  const table = h("div.table");
  const [heading, blurb, status] = [h("h2"), h("p.muted"), h("p.status", { role: "status" })];
  const [analysis, record] = [h("div.analysis"), h("ol.record", { "aria-label": "Moves played", tabindex: 0 })];
  const level = h("input", {
    type: "range",
    min: 1,
    max: 10,
    value: 6,
    oninput: () => (levelShown.value = level.value),
  });
  const levelShown = h("output", { "aria-hidden": "true" }, level.value);
  const time = h(
    "select",
    THINKING_MS.map((ms) => h("option", { value: ms, selected: ms === 500 }, `${ms / 1000} s`)),
  );
  const [seat, size] = [h("select", { onchange: start }), h("select", { onchange: start })];
  const [seatField, sizeField] = [h("label.field", "You play", seat), h("label.field", "Board", size)];
  const hintButton = h("button.primary", { onclick: () => match.hint() }, "Hint");
  const undoButton = h("button", { onclick: () => match.undo() }, "Undo");
  const element = h(
    "div.play",
    menu,
    h("section.card.stage", { "aria-label": "Board" }, status, table),
    h(
      "section.card.panel",
      { "aria-label": "Game" },
      h("div", heading, blurb),
      h("div.row", hintButton, undoButton, h("button", { onclick: start }, "New game")),
      h("label.field", h("span", "Level ", levelShown), level),
      h("div.pickers", seatField, h("label.field", "Thinks up to", time), sizeField),
      analysis,
      record,
      h(
        "div.row.last",
        copyButtons(() => match.request()),
      ),
    ),
  );

  function open(name) {
    const wanted = offered.find((one) => one.name === name) ?? chosen ?? offered[0];
    if (wanted === chosen) return;
    chosen = wanted;
    fill(menu, chips(offered, chosen));
    menu.scrollLeft = menu.querySelector("[aria-current]").offsetLeft - menu.clientWidth / 3;
    heading.textContent = chosen.label;
    blurb.textContent = [chosen.summary, chosen.advice].join(" ");
    fill(
      seat,
      (chosen.sides ?? ["First", "Second"]).map((side, player) => h("option", { value: player }, side)),
    );
    fill(
      size,
      chosen.sizes?.map((side) => h("option", { value: side }, `${side} × ${side}`)),
    );
    seatField.hidden = chosen.name === OWN_GAME || chosen.opening(0).rules?.players === 1;
    sizeField.hidden = !chosen.sizes;
    start();
  }

  /** Starts a game from a problem that was written in the Solve section. */
  function adopt(problem) {
    const own = {
      name: OWN_GAME,
      label: "Your game",
      summary: "From your request.",
      opening: () => dealUnknown(problem),
    };
    offered = [...offered.filter(({ name }) => name !== OWN_GAME), own];
    location.hash = `play/${OWN_GAME}`;
  }

  function start() {
    match?.abandon();
    const settings = () => ({ level: Number(level.value), timeMs: Number(time.value) });
    match = new Match(chosen.opening(Number(size.value)), seatField.hidden ? null : Number(seat.value), settings, {
      onBusy: () => (table.ariaBusy = "true"),
      onChange: render,
    });
    match.resume();
  }

  function render() {
    const { state, problem, analysis: search, awaitsPerson, error } = match;
    const onMove = awaitsPerson ? (move) => match.play(move) : undefined;
    const hint = search?.isHint ? search.job.result.move : undefined;
    table.ariaBusy = String(match.busy);
    fill(status, describe(match), error && h("button", { onclick: () => match.resume() }, "Try again"));
    status.dataset.mood = error ? "error" : state.payoffs ? "over" : awaitsPerson ? "yours" : "waiting";
    if (!error) fill(table, board({ problem, state, seat: match.seat ?? 0, hint, onMove }));
    hintButton.ariaDisabled = String(!awaitsPerson);
    undoButton.ariaDisabled = String(!match.ownTurns.length);
    fill(analysis, searchReport(search, problem, onMove));
    fill(
      record,
      problem.moves.map((move) => h("li", move)),
    );
    record.scrollTop = record.scrollHeight;
  }

  return { element, open, adopt };
}

function chips(offered, chosen) {
  const link = (one) =>
    h("a", { href: `#play/${one.name}`, "data-key": one.name, "aria-current": one === chosen && "true" }, one.label);
  const option = (one) => h("option", { value: one.name, selected: one === chosen }, one.label);
  const described = h(
    "select",
    {
      "aria-label": "Games described by rules",
      "aria-current": chosen.isDescribed && "true",
      "data-key": "described",
      onchange: () => (location.hash = `play/${described.value}`),
    },
    h("option", { disabled: true, selected: !chosen.isDescribed }, "Described in JSON"),
    offered.filter((one) => one.isDescribed).map(option),
  );
  return [offered.filter((one) => !one.isDescribed).map(link), described];
}

function searchReport(search, problem, onMove) {
  if (!search) return h("p.muted.small", "The values of the best moves appear here, from −1 (a loss) to +1 (a win).");
  if (search.isHint) return [h("h3", "Your best moves"), moveValues(search.job, onMove), effort(search.job)];
  if (problem.game === "tricks") return effort(search.job); // Its other moves would give its cards away.
  return [h("h3", "What deepen weighed, from its side"), moveValues(search.job), effort(search.job)];
}

function describe({ state, seat, error, busy, analysis }) {
  if (error) return error.message;
  if (state.payoffs) {
    const payoff = state.payoffs[seat ?? 0];
    return payoff > 0 ? "You win!" : payoff < 0 ? "deepen wins." : "A draw.";
  }
  if (state.player === "chance") return "Rolling…";
  if (state.player !== seat) return "deepen is thinking…";
  if (busy) return "Looking for your best move…";
  if (!analysis) return "Your move.";
  return `${analysis.isHint ? "Try" : "deepen played"} ${analysis.job.result.move}. Your move.`;
}
