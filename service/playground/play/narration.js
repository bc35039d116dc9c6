// Says in words what has just happened in a game: moves, passes, captures and changes of score.

import { readCard } from "../boards/playing-cards.js";
import { captions, cardPlayedBy } from "../boards/scores.js";
import { replayTricks } from "../boards/tricks.js";
import { counted, number } from "../lib/format.js";

const MOST_CHANCE_MOVES_TOLD = 3;
const CHANCE = "Chance: ";
const CHESS_PIECES = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen" };

/** `movers` made the last of `problem.moves`, which led from `before` to `state`. Returns sentences. */
export function narrate(step) {
  const { problem, before, movers, seat, sides } = step;
  if (!movers.length) return [];
  const who = (player) => (player === seat ? "You" : sides.length > 2 ? sides[player] : "deepen");
  const played = problem.moves.slice(-movers.length).map((move, index) => [String(move), movers[index]]);
  const tellsChance = movers.filter((player) => player === "chance").length <= MOST_CHANCE_MOVES_TOLD;
  const tell = ([move, player]) => {
    if (player !== "chance")
      return move === "pass" ? `${who(player)} passed.` : player !== seat && `${who(player)} played ${spoken(move)}.`;
    if (problem.game === "backgammon") return `The dice show ${move}.`;
    return tellsChance && !move.includes("?") && `${CHANCE}${move}.`;
  };
  const [move, mover] = played.at(-1);
  const gain = before && mover !== "chance" && GAINS[problem.game]?.({ ...step, move, mover, who });
  return [...played.map(tell), gain, ...(before ? scoreChanges(step) : [])].filter(Boolean);
}

/** Makes one sentence of each run of chance's moves. */
export function joinChance(sentences) {
  const joined = [];
  for (const sentence of sentences) {
    const goesOn = sentence.startsWith(CHANCE) && joined.at(-1)?.startsWith(CHANCE);
    joined.push(goesOn ? `${joined.pop().slice(0, -1)}, ${sentence.slice(CHANCE.length)}` : sentence);
  }
  return joined;
}

function spoken(move) {
  const card = move.startsWith("play(") && readCard(cardPlayedBy(move));
  return card ? `the ${card.name}` : move;
}

const count = (text, symbol) => text.split(symbol).length - 1;

/** For each built-in game in which a move may win something: the sentence that says so. */
const GAINS = {
  chess({ before, state, mover, who }) {
    const [earlier, later] = [before, state].map(({ position }) => position.split(" ")[0]);
    const theirs = (letter) => (mover === 0 ? letter : letter.toUpperCase());
    const lost = Object.keys(CHESS_PIECES).find((one) => count(later, theirs(one)) < count(earlier, theirs(one)));
    return lost && `${who(mover)} took a ${CHESS_PIECES[lost]}.`;
  },
  checkers: ({ move, mover, who }) => move.includes("x") && `${who(mover)} took ${counted(count(move, "x"), "piece")}.`,
  go({ before, state, mover, who }) {
    const [earlier, later] = [before, state].map(({ position }) => count(position.rows.join(""), "OX"[mover]));
    return later < earlier && `${who(mover)} captured ${counted(earlier - later, "stone")}.`;
  },
  backgammon: ({ move, mover, who }) => move.includes("*") && `${who(mover)} hit ${counted(count(move, "*"), "blot")}.`,
  tricks({ problem, who }) {
    const { trick, leader } = replayTricks(problem);
    return !trick.length && `${who(leader)} took the trick.`;
  },
};

function scoreChanges({ before, state, sides }) {
  const earlier = new Map(captions(before, sides).map(({ name, value }) => [name, value]));
  return captions(state, sides)
    .filter(({ name, value }) => typeof value === "number" && value !== earlier.get(name))
    .map(({ name, value }) => `${name}: ${number(value)}.`);
}
