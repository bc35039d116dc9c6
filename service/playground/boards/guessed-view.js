// A view for rules that have none, where the shapes of their arrays show what kind of board is meant.

import { range } from "../lib/dom.js";
import { title } from "../lib/format.js";
import { readMove } from "./moves.js";

const COLOURS = ["#3470c9", "#d96c0a", "#1d8a62", "#cf4064"];

/**
 * Returns `state` with the `view` and the `clicks` that it lacks, or undefined if its arrays suggest no board.
 * Beside those that are `drawn`, only arrays in the shape of the guess's `grid` fit it: who owns each box or small board.
 */
export function withGuessedView(state) {
  const values = state.position?.state ?? {};
  const isPiece = (value) => Number.isInteger(value) && value >= 0 && value <= COLOURS.length;
  const arrays = Object.entries(values)
    .filter(([, value]) => Array.isArray(value?.[0]) && value.flat(Infinity).every(isPiece))
    .map(([name, value]) => ({ name, value, shape: shapeOf(value) }));
  const guess = smallBoards(arrays) ?? linesBetweenDots(arrays);
  if (!guess) return undefined;
  const others = Object.keys(values).filter((name) => !guess.drawn.includes(name));
  const isAnotherBoard = (shape) => shape.length > 1 && String(shape) !== String(guess.grid);
  if (others.some((name) => isAnotherBoard(shapeOf(values[name])))) return undefined;
  return {
    ...state,
    view: { ...guess.view, labels: Object.fromEntries(others.map((name) => [name, title(name)])) },
    position: { state: { ...values, ...guess.arrays } },
    clicks: state.moves.map((move) => guess.squaresOf(readMove(move))),
  };
}

/** A square number of boards, as in ultimate tic-tac-toe, make one large board with walls between them. */
function smallBoards(arrays) {
  const stack = arrays.find(({ shape }) => shape.length === 3 && shape[0] > 1 && Number.isInteger(Math.sqrt(shape[0])));
  if (!stack) return undefined;
  const [count, rows, columns] = stack.shape;
  const side = Math.sqrt(count);
  const large = (cell) => range(side * rows).map((y) => range(side * columns).map((x) => cell(y, x)));
  const endsBoard = (index, length) => (index + 1) % length === 0 && index + 1 < side * length;
  return {
    drawn: [stack.name],
    grid: [side, side],
    arrays: {
      // No variable has a space in its name.
      "large board": large(
        (y, x) => stack.value[side * Math.floor(y / rows) + Math.floor(x / columns)][y % rows][x % columns],
      ),
      "walls across": large((y) => endsBoard(y, rows)),
      "walls down": large((_, x) => endsBoard(x, columns)),
    },
    view: {
      board: "large board",
      pieces: Object.fromEntries(COLOURS.map((colour, index) => [index + 1, { colour }])),
      walls: { across: "walls across", down: "walls down" },
    },
    squaresOf({ params }) {
      if (!isCell(params, stack.shape)) return [];
      const [board, row, column] = params.map(Number);
      return [[rows * Math.floor(board / side) + row, columns * (board % side) + column]];
    },
  };
}

/** An array with a row more than a grid, and one with a column more, are its lines, as in Dots and Boxes. */
function linesBetweenDots(arrays) {
  const flat = arrays.filter(({ shape }) => shape.length === 2);
  const isPair = (across, down) => across.shape[0] === down.shape[0] + 1 && down.shape[1] === across.shape[1] + 1;
  const across = flat.find((one) => flat.some((other) => isPair(one, other)));
  if (!across) return undefined;
  const down = flat.find((other) => isPair(across, other));
  return {
    drawn: [across.name, down.name],
    grid: [down.shape[0], across.shape[1]],
    view: { lines: { across: across.name, down: down.name } },
    squaresOf({ action, params }) {
      const lines = [across, down].find(({ name }) => name === action);
      return lines && isCell(params, lines.shape) ? [[action, ...params]] : [];
    },
  };
}

function shapeOf(value) {
  return Array.isArray(value) ? [value.length, ...shapeOf(value[0])] : [];
}

function isCell(params, shape) {
  return params.length === shape.length && params.every((index, axis) => /^\d+$/.test(index) && index < shape[axis]);
}
