// Offers a described game's moves where there is no square or card to click.

import { h } from "../lib/dom.js";
import { withChoice } from "./spots.js";

const MOST_BUTTONS = 500;
const MOST_COMBINATIONS = 20;

/** put(1,2) is { action: "put", params: ["1", "2"] }. A move in a notation of its own has no parameters. */
export function readMove(move) {
  const [, action = move, params] = /^(\w+)\((.+)\)$/.exec(move) ?? [];
  return { action, params: params?.split(",") ?? [] };
}

/** A button for each move. An action with many combinations of parameters gets a menu for each parameter instead. */
export function moveButtons(scene, moves) {
  const kindOf = ({ action, params }) => `${action} ${params.length}`;
  const kinds = [...Map.groupBy(moves, (move) => kindOf(readMove(move))).values()];
  const isMany = (kind) => kind.length > MOST_COMBINATIONS && readMove(kind[0]).params.length > 1;
  const single = kinds.filter((kind) => !isMany(kind)).flat();
  return [
    kinds.filter(isMany).map((kind) => parameterMenus(scene, kind)),
    single.length > MOST_BUTTONS
      ? moveMenu(scene, single)
      : h(
          "div.row.moves",
          single.map((move) => button(scene, move)),
        ),
  ];
}

function button({ hint, onMove }, move, text = move) {
  const attributes = { "data-key": move, class: move === hint && "primary", "aria-disabled": String(!onMove) };
  return h("button", { ...attributes, onclick: () => onMove?.(move) }, text);
}

function moveMenu({ onMove }, moves) {
  const menu = h(
    "select",
    { "aria-label": "Move" },
    moves.map((move) => h("option", move)),
  );
  return h("div.row.moves", menu, h("button", { onclick: () => onMove?.(menu.value) }, "Play"));
}

/** The menus always spell a legal move: changing one changes as few of the others as it can. */
function parameterMenus(scene, moves) {
  const all = moves.map((move) => ({ move, ...readMove(move) }));
  return withChoice(all.find(({ move }) => move === scene.hint) ?? all[0], ({ move, action, params }, choose) => {
    const likeness = (other) => other.params.filter((value, index) => value === params[index]).length;
    const menu = (current, index) => {
      const byValue = Map.groupBy(all, (one) => one.params[index]);
      const nearest = (value) => byValue.get(value).reduce((a, b) => (likeness(b) > likeness(a) ? b : a));
      const name = `${action}, parameter ${index + 1}`;
      return h(
        "select",
        { "aria-label": name, "data-key": name, onchange: ({ target }) => choose(nearest(target.value)) },
        [...byValue.keys()].map((value) => h("option", { selected: value === current }, value)),
      );
    };
    return h("div.row.moves", params.map(menu), button(scene, move, action));
  });
}
