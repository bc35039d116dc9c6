// The games on offer: the service's own, then the examples that describe one by its rules.

import { range } from "../lib/dom.js";
import { title } from "../lib/format.js";
import { deal, dealUnknown } from "./cards.js";

export const OWN_GAME = "yours";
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

/** Each is { name, label, summary, sides, opening(size) }, perhaps with `sizes`, `advice`, `link` and `isDescribed`. */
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
      return { name, label: title(name), summary, opening, sides: sidesOf({ game: name }), ...known };
    });

  const described = listRules(examples).map(({ name, rules }) => ({
    ...describedGame(rules, title(name)),
    name: `rules-${name}`,
    link: `#rules/${name}`,
  }));
  return [...builtIn, ...described];
}

/** The examples' different sets of rules, as { name, rules }. */
export function listRules(examples) {
  const all = examples.map(({ name, request: { problem } }) => ({
    name,
    rules: problem.type === "game" && problem.rules,
  }));
  const alike = Map.groupBy(
    all.filter(({ rules }) => rules),
    ({ rules }) => JSON.stringify(rules),
  );
  return [...alike.values()].map(([first]) => first);
}

export function describedGame(rules, label) {
  return {
    label,
    summary: rules.description ?? "A game described in JSON. The service has no code for it.",
    sides: sidesOf({ rules }),
    isDescribed: true,
    opening: () => ({ type: "game", rules }),
  };
}

/** A game that goes on from any problem. The person takes the side that is to move. */
export function ownGame(problem) {
  const game = { name: OWN_GAME, label: "Your game", summary: "From your request.", startsAnywhere: true };
  return { ...game, sides: sidesOf(problem), opening: () => dealUnknown(problem) };
}

/** The players' names. */
export function sidesOf({ game, rules, position }) {
  const count = Number.isInteger(rules?.players) ? rules.players : (position?.hands?.length ?? 2);
  return BUILT_IN[game]?.sides ?? rules?.player_names ?? range(count).map((player) => `Player ${player + 1}`);
}
