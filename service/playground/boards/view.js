// A described game's board, drawn as its `view` says. A move is a list of squares to click.

import { range, s } from "../lib/dom.js";
import { canDraw } from "./glyphs.js";
import { AS_TEXT } from "./playing-cards.js";
import { spot, surface } from "./spots.js";

const CELL = 100;
const HEXAGON_RADIUS = CELL / Math.sqrt(3);
const DISCS = ["●", "⬤"];
const [HOLLOW_CHESSMEN, SOLID_CHESSMEN] = ["♔♕♖♗♘♙", "♚♛♜♝♞♟"].map((symbols) => [...symbols]);

/**
 * `routes` are the moves' squares, each as "row,column". `picked` is the route so far, which `onRoute` extends.
 * A square that differs from the `earlier` variables is marked.
 */
export function viewedBoard({ view, position }, { routes, hinted, earlier, picked, onRoute }) {
  const cells = position.state[view.board];
  const [down, across] = [cells.length, cells[0].length];
  const kind = view.cells ?? "squares";
  const level = (row) => (view.first_row === "bottom" ? down - 1 - row : row);
  const centre = (row, column) =>
    kind === "hexagons"
      ? [(column + level(row) / 2 + 0.5) * CELL, HEXAGON_RADIUS * (1 + 1.5 * level(row))]
      : [(column + 0.5) * CELL, (level(row) + 0.5) * CELL];
  const [rowName, columnName] = [view.rows, view.columns].map((names) => (index) => String(names?.[index] ?? index));

  const following = routes.filter((route) => picked.every((key, step) => route[step] === key));
  const landings = new Set(picked.length ? following.map((route) => route[picked.length]) : []);
  const starts = new Set(routes.map((route) => route[0]));

  const square = (row, column) => {
    const [key, value, [cx, cy]] = [`${row},${column}`, cells[row][column], centre(row, column)];
    const piece = value === null ? { symbol: "?" } : Object.hasOwn(view.pieces ?? {}, value) && view.pieces[value];
    const next = landings.has(key) ? [...picked, key] : picked[0] === key ? [] : starts.has(key) && [key];
    const content = value === null ? "hidden" : piece ? nameOf(piece, value) : "empty";
    const outline = (style) => s(`path.${style}`, { d: kind === "hexagons" ? hexagon(cx, cy) : box(cx, cy) });
    const isNew = (earlier?.[view.board]?.[row][column] ?? value) !== value;
    const tint = picked.includes(key) ? "picked" : hinted.includes(key) ? "hinted" : isNew && "recent";
    const name =
      view.rows && view.columns
        ? columnName(column) + rowName(row)
        : `Row ${rowName(row)}, column ${columnName(column)}`;
    return spot(
      key,
      `${name}: ${content}${landings.has(key) ? ", move here" : ""}`,
      next && (() => onRoute(next)),
      kind !== "points" && outline(`square.${kind === "checkered" && (row + column) % 2 === 0 ? "dark" : "light"}`),
      tint && outline(`tint.${tint}`),
      piece && drawPiece(piece, value, [cx, cy], kind === "points"),
      (landings.has(key) || (next && !picked.length && starts.size < (down * across) / 2)) &&
        s(`circle.${piece ? (picked.length ? "capture" : "movable") : "option"}`, { cx, cy, r: piece ? 45 : 12 }),
      outline("zone"),
    );
  };

  const everywhere = range(down).flatMap((row) => range(across).map((column) => [row, column]));
  const isInside = (row, column) => row < down && column < across && String(cells[row][column]) !== view.outside;
  const inside = everywhere.filter((place) => isInside(...place));
  // The labels of a rhombus would stand far from a smaller board within it, so that is drawn alone.
  const isCropped = kind === "hexagons" && inside.length > 0 && inside.length < everywhere.length;
  const centres = (isCropped ? inside : everywhere).map((place) => centre(...place));
  const [[left, right], [top, bottom]] = [0, 1].map((axis) =>
    [Math.min, Math.max].map((extreme) => extreme(...centres.map((point) => point[axis]))),
  );
  const margin = isCropped ? CELL / 5 : Math.max(across, down) * 5;
  const [x, y] = [left - CELL / 2 - margin, top - HEXAGON_RADIUS - margin];
  const frame = [x, y, right - x + CELL / 2 + 0.4 * margin, bottom - y + HEXAGON_RADIUS + 0.4 * margin];
  const coordinates = s(
    "g",
    { "font-size": margin * 0.55, "aria-hidden": "true" },
    range(across).map((column) =>
      s("text.coordinate", { x: (column + 0.5) * CELL, y: -margin / 2 }, columnName(column)),
    ),
    range(down).map((row) => {
      const [cx, cy] = centre(row, 0);
      return s("text.coordinate", { x: cx - (CELL + margin) / 2, y: cy }, rowName(row));
    }),
  );
  const lines = inside.flatMap(([row, column]) => [
    isInside(row, column + 1) ? `M${centre(row, column)}L${centre(row, column + 1)}` : "",
    isInside(row + 1, column) ? `M${centre(row, column)}L${centre(row + 1, column)}` : "",
  ]);
  return surface(
    `viewed.${kind}`,
    frame,
    kind === "points" && [
      s("rect.ground", { width: across * CELL, height: down * CELL, rx: 16 }),
      s("path.ruling", { d: lines.join("") }),
    ],
    (down > 1 || view.columns) && !isCropped && coordinates,
    inside.map((place) => square(...place)),
    walls(view, position.state, centre),
  );
}

function nameOf({ symbol, colour }, value) {
  if (typeof value === "string") return value;
  return [!colour?.startsWith("#") && colour, symbol && !DISCS.includes(symbol) ? symbol : `piece ${value}`]
    .filter(Boolean)
    .join(" ");
}

/** On points, a symbol stands on a disc, which hides the lines under it. */
function drawPiece({ symbol, colour }, value, [cx, cy], needsDisc) {
  const fill = colour ?? "#23272f";
  if (!symbol || DISCS.includes(symbol)) return s("circle.counter", { cx, cy, r: 37, fill });
  const glyph = (text, fill) => {
    const size = Math.min(needsDisc ? 56 : 74, (needsDisc ? 80 : 130) / [...text].length);
    const written = SOLID_CHESSMEN.includes(text) ? text + AS_TEXT : text;
    return s("text.counter", { x: cx, y: cy, fill, "font-size": size }, written);
  };
  // A hollow chessman would take its square's colour, so the solid one is drawn in white.
  const solid = !colour && SOLID_CHESSMEN[HOLLOW_CHESSMEN.indexOf(symbol)];
  return [
    needsDisc && s("circle.counter", { cx, cy, r: 42, fill: "#fbf3df" }),
    !canDraw(symbol) ? glyph(String(value), fill) : solid ? glyph(solid, "#fffdf7") : glyph(symbol, fill),
  ];
}

/** A wall lies between a cell and the next one down its column, or along its row. */
function walls(view, values, centre) {
  const sides = { across: [1, 0], down: [0, 1] };
  const segments = Object.entries(view.walls ?? {}).flatMap(([direction, name]) =>
    values[name].flatMap((cells, row) =>
      cells.map((value, column) => {
        const [here, there] = [centre(row, column), centre(row + sides[direction][0], column + sides[direction][1])];
        const [x, y] = here.map((at, axis) => (at + there[axis]) / 2);
        const d = direction === "across" ? `M${x - CELL / 2} ${y}h${CELL}` : `M${x} ${y - CELL / 2}v${CELL}`;
        return value ? d : "";
      }),
    ),
  );
  return s("path.wall", { d: segments.join("") });
}

function box(cx, cy) {
  return `M${cx - CELL / 2} ${cy - CELL / 2}h${CELL}v${CELL}h${-CELL}z`;
}

function hexagon(cx, cy) {
  const corner = (n) => [
    cx + HEXAGON_RADIUS * Math.sin((n * Math.PI) / 3),
    cy - HEXAGON_RADIUS * Math.cos((n * Math.PI) / 3),
  ];
  return `M${range(6).map(corner).join("L")}z`;
}
