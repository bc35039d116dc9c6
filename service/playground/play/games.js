// The games on offer: the service's own, then the examples that describe one by its rules.

import { title } from "../lib/format.js";
import { deal } from "./cards.js";

const CLICK_TWICE = "Pick a piece, then where it goes.";
const BUILT_IN = {
  connect_four: { label: "Connect Four", sides: ["Red", "Yellow"] },
  tic_tac_toe: { label: "Tic-tac-toe", sides: ["X", "O"] },
  mnk: { label: "Gomoku", sides: ["Black", "White"], summary: "Five in a row, on fifteen lines by fifteen." },
  othello: { sides: ["Black", "White"] },
  checkers: { sides: ["Black", "White"], advice: `${CLICK_TWICE} Captures are compulsory.` },
  chess: { sides: ["White", "Black"], advice: CLICK_TWICE },
  go: { sides: ["Black", "White"], sizes: [9, 13, 19], advice: "Capture the dead stones before you pass." },
  backgammon: { sides: ["White", "Black"], advice: "Pick a checker, then where it goes, once for each die." },
  tricks: { position: deal, advice: "Seven cards each, from eights up. deepen cannot see yours." },
};

/** Each is { name, label, summary, opening(size) }, perhaps with `sides`, `sizes`, `advice` and `isDescribed`. */
export function listGames(games, examples) {
  const rank = ({ name }) => Object.keys(BUILT_IN).indexOf(name) >>> 0; // Games unknown here come last.
  const builtIn = games
    .toSorted((a, b) => rank(a) - rank(b))
    .map(({ name, summary }) => {
      const { position, ...known } = BUILT_IN[name] ?? {};
      const opening = (size) => ({
        type: "game",
        game: name,
        ...(known.sizes && { options: { size } }),
        ...(position && { position: position() }),
      });
      return { name, label: title(name), summary, opening, ...known };
    });

  const described = new Map();
  for (const { name, request } of examples) {
    const { type, rules } = request.problem;
    if (type !== "game" || !rules || described.has(JSON.stringify(rules))) continue;
    const summary = "A game described in JSON. The service has no code for it.";
    described.set(JSON.stringify(rules), {
      name: `rules-${name}`,
      label: title(name),
      summary,
      isDescribed: true,
      opening: () => ({ type, rules }),
    });
  }
  return [...builtIn, ...described.values()];
}
