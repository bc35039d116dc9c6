// Draws a game's position.
//
// Every board is a function of one `scene`: { problem, state, earlier, seat, sides, hint, onMove }. `state` is the answer
// of /v1/positions, and `earlier` may be the one before the others' latest moves. `seat` is the player at the bottom,
// and `sides` are the players' names. `onMove` is there only while a move may be made.

import { backgammon } from "./backgammon.js";
import { checkers } from "./checkers.js";
import { chess } from "./chess.js";
import { connectFour } from "./connect-four.js";
import { described } from "./described.js";
import { go, mnk, othello } from "./stones.js";
import { tricks } from "./tricks.js";

const BOARDS = { connect_four: connectFour, tic_tac_toe: mnk, mnk, othello, go, checkers, chess, backgammon, tricks };

export function board(scene) {
  const lastMove = String(scene.problem.moves?.at(-1) ?? "");
  return (BOARDS[scene.problem.game] ?? described)({ ...scene, lastMove });
}
