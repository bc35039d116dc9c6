// A game that has no board of its own: its state as arrays, and its moves as buttons.

import { h } from "../lib/dom.js";
import { variables } from "../pictures/variables.js";

const MOST_BUTTONS = 500;

export function described({ state, hint, onMove, showsAll }) {
  const moves = typeof state.player === "number" && !showsAll ? state.moves : [];
  const button = (move) => {
    const attributes = { "data-key": move, class: move === hint && "primary", "aria-disabled": String(!onMove) };
    return h("button", { ...attributes, onclick: () => onMove?.(move) }, move);
  };
  const choice = h("select", { "aria-label": "Move" }, moves.length > MOST_BUTTONS && moves.map((move) => h("option", move)));
  const controls = choice.length ? [choice, h("button", { onclick: () => onMove?.(choice.value) }, "Play")] : moves.map(button);
  return h("div.described", state.position?.state && variables(state.position.state), h("div.row.moves", controls));
}
