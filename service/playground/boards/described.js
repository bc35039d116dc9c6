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
  const choice = h(
    "select",
    { "aria-label": "Move" },
    moves.length > MOST_BUTTONS && moves.map((move) => h("option", move)),
  );
  const controls = choice.length
    ? [choice, h("button", { onclick: () => onMove?.(choice.value) }, "Play")]
    : moves.map(button);
  const values = state.position?.state;
  const clickOf = onMove && values && cellClicks(values, moves, onMove);
  return h("div.described", values && variables(values, { clickOf }), h("div.row.moves", controls));
}

/** A move such as put(1,2) is also a click on that cell: of the array of its own name, or else of the only board. */
function cellClicks(values, moves, onMove) {
  const legal = new Set(moves);
  const boards = Object.values(values).filter((value) => Array.isArray(value?.[0]));
  const actions = [...new Set(moves.map((move) => move.split("(")[0]))];
  return (name, row, column) => {
    const move = `${boards.length === 1 && actions.length === 1 ? actions[0] : name}(${row},${column})`;
    return legal.has(move) ? () => onMove(move) : undefined;
  };
}
