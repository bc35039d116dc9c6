// Changes a grid problem by pointer or by keyboard.

import { h, s } from "../lib/dom.js";

const OPEN = /[.GS]/i;
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const END_KEYS = { s: "start", g: "goal" };
let cursor = [0, 0]; // Outlives the picture, which is drawn again after each change.

/** The cost of entering each cell, with 0 for a wall. */
export function readCells(problem) {
  const cells =
    problem.costs?.map((row) => row.map((cost) => cost ?? 0)) ??
    problem.occupancy?.map((row) => row.map((wall) => Number(!wall))) ??
    textRows(problem).map((row) => [...row].map((symbol) => Number(OPEN.test(symbol))));
  for (const [x, y] of problem.blocked ?? []) cells[y][x] = 0;
  return cells;
}

function textRows({ rows, movingai }) {
  return (
    rows ??
    movingai
      .split(/^\s*map\s*$/im)[1]
      .split(/\s+/)
      .filter(Boolean)
  );
}

/** `preview(draft)` is called during a change, and `edit(problem)` when it is complete. */
export function editable(svg, problem, { preview, edit }) {
  const { width: across, height: down } = svg.viewBox.baseVal;
  const inside = ([x, y]) => [Math.min(Math.max(x, 0), across - 1), Math.min(Math.max(y, 0), down - 1)];
  const outline = svg.appendChild(s("rect.cursor", { width: 1, height: 1 }));
  let draft = problem;
  let tool;

  function moveCursor(cell) {
    cursor = inside(cell);
    outline.setAttribute("transform", `translate(${cursor})`);
  }

  function toolAt(cell) {
    return endAt(draft, cell) ?? (isWall(draft, cell) ? "floor" : "wall");
  }

  function cellUnder({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
    return inside([Math.floor(x), Math.floor(y)]);
  }

  // A quick drag reports only some of the cells that it crosses.
  function dragTo(cell) {
    do {
      moveCursor(cursor.map((value, axis) => value + Math.sign(cell[axis] - value)));
      draft = applied(draft, tool, cursor);
    } while (String(cursor) !== String(cell));
    preview(draft);
  }

  function finish() {
    tool = undefined;
    if (draft !== problem) edit((problem = draft));
  }

  svg.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    svg.setPointerCapture(event.pointerId);
    moveCursor(cellUnder(event));
    tool = toolAt(cursor);
    dragTo(cursor);
  });
  svg.addEventListener("pointermove", (event) => tool && dragTo(cellUnder(event)));
  svg.addEventListener("pointerup", finish);
  svg.addEventListener("pointercancel", () => {
    tool = undefined;
    preview((draft = problem)); // The finger was scrolling the page.
  });

  function onkeydown(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const chosen = [" ", "Enter"].includes(event.key) ? toolAt(cursor) : END_KEYS[event.key.toLowerCase()];
    if (STEPS[event.key]) moveCursor(cursor.map((value, axis) => value + STEPS[event.key][axis]));
    else if (chosen) preview((draft = applied(draft, chosen, cursor)));
    else return;
    event.preventDefault();
    finish();
  }

  moveCursor(cursor);
  return h(
    "div.editable",
    { tabindex: 0, role: "application", "aria-label": "Grid editor", "data-key": "grid", onkeydown },
    svg,
  );
}

function endAt(problem, cell) {
  return ["start", "goal"].find((end) => String(problem[end]) === String(cell));
}

function isWall(problem, [x, y]) {
  return problem.costs ? !problem.costs[y][x] : !OPEN.test(textRows(problem)[y][x]);
}

function applied(problem, tool, [x, y]) {
  if (endAt(problem, [x, y])) return problem;
  if (tool === "start" || tool === "goal") return isWall(problem, [x, y]) ? problem : { ...problem, [tool]: [x, y] };
  if (isWall(problem, [x, y]) === (tool === "wall")) return problem;
  if (problem.costs)
    return { ...problem, costs: problem.costs.with(y, problem.costs[y].with(x, tool === "wall" ? 0 : 1)) };
  const { movingai, ...rest } = problem;
  const rows = textRows(problem);
  return { ...rest, rows: rows.with(y, rows[y].slice(0, x) + (tool === "wall" ? "#" : ".") + rows[y].slice(x + 1)) };
}
