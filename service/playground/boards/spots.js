// The places of a board that can be picked: by pointer, or by the arrow keys and Enter.

import { fill, h, s } from "../lib/dom.js";

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const SIDEWAYS_PENALTY = 4;

/** Without `onPick` a spot still takes the focus, so that the keyboard keeps its place during the other's turn. */
export function spot(key, label, onPick, ...children) {
  const attributes = { "data-key": key, role: "button", "aria-label": label, "aria-disabled": String(!onPick) };
  return s("g.spot", { ...attributes, tabindex: -1, onclick: onPick }, children);
}

/** A board's drawing. It is one stop for the Tab key. */
export function surface(kind, [x, y, width, height], ...children) {
  const attributes = { viewBox: `${x} ${y} ${width} ${height}`, role: "group", "aria-label": "Board; arrow keys move" };
  const svg = s(`svg.board.${kind}`, { ...attributes, onkeydown: moveFocus }, children);
  const open = svg.querySelectorAll('.spot[aria-disabled="false"]');
  let entrance = open[open.length >> 1];
  entrance?.setAttribute("tabindex", 0);
  // On the wrapper, since a browser makes an SVG element that listens for focus a stop of its own.
  const moveEntrance = ({ target }) => {
    entrance?.setAttribute("tabindex", -1);
    (entrance = target).setAttribute("tabindex", 0);
  };
  return h("div.surface", { onfocusin: moveEntrance }, svg);
}

/** For a move of several clicks: `draw(choice, choose)` is called again whenever it chooses something else. */
export function withChoice(initial, draw) {
  const place = h("div.choosing");
  const choose = (choice) => fill(place, draw(choice, choose));
  choose(initial);
  return place;
}

export function passButton({ state, onMove }) {
  const allowed = onMove && state.moves.includes("pass");
  return allowed && h("button", { "data-key": "pass", onclick: () => onMove("pass") }, "Pass");
}

function moveFocus(event) {
  const from = event.target.closest(".spot");
  const direction = DIRECTIONS[event.key];
  if (!from || !(direction || event.key === "Enter" || event.key === " ")) return;
  event.preventDefault();
  if (direction) nearest(from, event.currentTarget.querySelectorAll(".spot"), direction)?.focus();
  else from.dispatchEvent(new MouseEvent("click"));
}

function nearest(from, spots, [dx, dy]) {
  const centre = (element) => {
    const { x, y, width, height } = element.querySelector(".zone").getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  };
  const [x0, y0] = centre(from);
  let [best, least] = [undefined, Infinity];
  for (const other of spots) {
    const [x, y] = centre(other);
    const ahead = (x - x0) * dx + (y - y0) * dy;
    const distance = ahead + SIDEWAYS_PENALTY * Math.abs((x - x0) * dy + (y - y0) * dx);
    if (ahead > 1 && distance < least) [best, least] = [other, distance];
  }
  return best;
}

/** The area that a spot covers, which shows the focus. */
export function hitArea(x, y, width, height = width) {
  return s("rect.zone", { x, y, width, height });
}
