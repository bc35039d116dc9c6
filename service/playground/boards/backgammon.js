import { h, range, s } from "../lib/dom.js";
import { BAR, beginTurn, OFF, readLayout, readSteps } from "./backgammon-steps.js";
import { passButton, spot, surface, withChoice, hitArea } from "./spots.js";

const POINT = 60;
const HALF = 300;
const RADIUS = 26;
const MOST_STACKED = 5;
const COLOURS = ["white", "black"];
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

export function backgammon(scene) {
  const { state, seat, onMove } = scene;
  const { id, player, dice: roll } = state.position;
  const dice = roll ? roll.split("-").map(Number) : [];
  const layout = player === seat ? readLayout(id) : readLayout(id).reverse();
  const start = onMove ? beginTurn(layout, dice, state.moves) : { layout, dice, steps: [] };

  return withChoice({ turn: start }, ({ turn, from }, choose) => {
    const pick = (point) => {
      const step = turn.steps.find((one) => one.from === from && one.to === point);
      if (step) return () => (step.turn.play ? onMove(step.turn.play) : choose({ turn: step.turn }));
      return (
        turn.steps.some((one) => one.from === point) &&
        (() => choose({ turn, from: point === from ? undefined : point }))
      );
    };
    const landings = turn.steps.filter((step) => step.from === from).map((step) => step.to);
    const hinted = turn === start ? readSteps(scene.hint ?? "").flatMap((step) => [step.from, step.to]) : [];
    const places = range(BAR + 1).map((point) => {
      const tint =
        point === from ? "picked" : landings.includes(point) ? "landing" : hinted.includes(point) && "hinted";
      return place(point, turn.layout, seat, tint, pick(point));
    });
    const again =
      turn !== start && h("button", { "data-key": "again", onclick: () => choose({ turn: start }) }, "Take back");
    const rolled = turn.dice.map((face, index) =>
      die(face, (player === seat ? 10 : 3) * POINT + (index - turn.dice.length / 2) * 56),
    );
    return [
      surface("backgammon", [-16, -34, 14 * POINT + 48, 2 * HALF + 68], table(), places, rolled),
      h("div.row.below", passButton(scene), again),
    ];
  });
}

function table() {
  const field = (x, width) => s("rect.field", { x, y: 0, width, height: 2 * HALF, rx: 4 });
  return [
    s("rect.ground", { x: -16, y: -34, width: 14 * POINT + 48, height: 2 * HALF + 68, rx: 16 }),
    [field(0, 6 * POINT), field(7 * POINT, 6 * POINT), field(13 * POINT + 16, POINT)],
  ];
}

/** One of the seated player's points, their bar or their tray. The last two have the other player's opposite. */
function place(point, [own, other], seat, tint, onPick) {
  const isPoint = point !== OFF && point !== BAR;
  const column = point > 12 ? point - 13 : 12 - point;
  const x = isPoint ? (column + (column > 5)) * POINT : point === BAR ? 6 * POINT : 13 * POINT + 16;
  const top = point > 12;
  const theirs = other[isPoint ? BAR - point : point];
  const [edge, inward] = top ? [0, 1] : [2 * HALF, -1];
  const pile = point === OFF ? borneOff : stack;
  const name = isPoint ? `Point ${point}` : point === BAR ? "Bar" : "Off";
  return spot(
    point,
    `${name}: ${own[point]} ${COLOURS[seat]}, ${theirs} ${COLOURS[1 - seat]}${tint === "landing" ? ", move here" : ""}`,
    onPick,
    isPoint &&
      s(`path.point.${point % 2 ? "odd" : "even"}`, {
        d: `M${x + 2} ${edge}h${POINT - 4}l${2 - POINT / 2} ${inward * 250}z`,
      }),
    isPoint && s("text.coordinate", { x: x + POINT / 2, y: edge - inward * 17 }, point),
    tint && s(`rect.tint.${tint}`, { x, y: top ? 0 : HALF + 30, width: POINT, height: HALF - 30, rx: 6 }),
    pile(own[point], COLOURS[seat], x, top, onPick && tint !== "landing"),
    pile(theirs, COLOURS[1 - seat], x, isPoint ? top : !top),
    hitArea(x, top ? 0 : HALF, POINT, HALF),
  );
}

function stack(count, colour, x, top, movable) {
  const shown = Math.min(count, MOST_STACKED);
  const at = (index) => ({ cx: x + POINT / 2, cy: HALF + (top ? -1 : 1) * (HALF - (2 * index + 1) * RADIUS - 2) });
  const tip = at(shown - 1);
  return [
    range(shown).map((index) => s(`circle.stone.${colour}`, { ...at(index), r: RADIUS - 1 })),
    movable && s("circle.movable", { ...tip, r: RADIUS - 2 }),
    count > shown && s(`text.count.${colour}`, { x: tip.cx, y: tip.cy }, count),
  ];
}

function borneOff(count, colour, x, top) {
  const y = (index) => (top ? 4 + 17 * index : 2 * HALF - 18 - 17 * index);
  return range(count).map((index) =>
    s(`rect.stone.${colour}`, { x: x + 5, y: y(index), width: POINT - 10, height: 14, rx: 4 }),
  );
}

function die(face, x) {
  const pip = (cell) => s("circle", { cx: 11 + 13 * (cell % 3), cy: 11 + 13 * Math.floor(cell / 3), r: 4.5 });
  const attributes = { transform: `translate(${x + 4} ${HALF - 24})`, role: "img", "aria-label": `Die: ${face}` };
  return s("g.die", attributes, s("rect", { width: 48, height: 48, rx: 9 }), PIPS[face - 1].map(pip));
}
