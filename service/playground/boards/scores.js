// The numbers that stand beside a described game's board.

import { h } from "../lib/dom.js";
import { number, title } from "../lib/format.js";
import { readCard } from "./playing-cards.js";

const EMPTY = "none";

/**
 * Lists { name, label, value } for the variables that the view labels, an array with an item for each player being split by
 * player. Without a view, such arrays are all taken for scores.
 */
export function captions({ position, view }, sides) {
  const values = position?.state ?? {};
  const isPerPlayer = (value) => Array.isArray(value) && value.length === sides.length;
  const guessed = () => Object.keys(values).filter((name) => isPerPlayer(values[name]));
  const labels = hasDrawing(view) ? Object.entries(view.labels ?? {}) : guessed().map((name) => [name, title(name)]);
  return labels.flatMap(([variable, label]) => {
    const value = values[variable];
    if (!isPerPlayer(value)) return [{ name: label, label, value }];
    return value.map((item, player) => ({ name: `${label}, ${sides[player]}`, label, value: item }));
  });
}

export function hasDrawing(view) {
  return Boolean(view?.board || view?.labels);
}

/** A value that is named like a playing card is drawn as one, and a click on it makes the move that names it. */
export function scores({ state, sides, hint, onMove }) {
  const item = (value) => {
    if (value === null) return h("span.cell.unseen", { role: "img", "aria-label": "hidden" }, "?");
    const card = readCard(value);
    if (!card) return h("span.cell", typeof value === "number" ? number(value) : value === EMPTY ? "–" : value);
    const move = onMove && state.moves.find((one) => cardPlayedBy(one) === value);
    const look = `.cell.small-card.${card.suit}`;
    if (!move) return h(`span${look}`, { role: "img", "aria-label": card.name }, card.face);
    const attributes = {
      "data-key": move,
      "aria-label": card.name,
      "aria-disabled": "false",
      class: move === hint && "changed",
    };
    return h(`button${look}.playable`, { ...attributes, onclick: () => onMove(move) }, card.face);
  };
  const items = (value) => (Array.isArray(value?.[0]) ? value.map(items) : h("div.cells", slots(value).map(item)));
  const entry = ({ name, value }) => h("div", h("dt", name), h("dd", items(value)));
  const alike = Map.groupBy(captions(state, sides), ({ label }) => label);
  return h(
    "div.scores",
    [...alike.values()].map((group) => h("dl", group.map(entry))),
  );
}

/** The card that a move such as play(C2) names, if it does. */
export function cardPlayedBy(move) {
  const name = /\((\w+)\)$/.exec(move)?.[1];
  return readCard(name) && name;
}

/** An array that is hidden whole is one mark, and a hand of cards is sorted and has no empty places. */
function slots(value) {
  const all = [value].flat();
  if (all.every((item) => item === null)) return [null];
  const isHand = Array.isArray(value) && all.every((item) => item === EMPTY || readCard(item));
  return isHand ? all.filter(readCard).sort((a, b) => readCard(a).order - readCard(b).order) : all;
}
