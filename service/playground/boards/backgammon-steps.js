// Lets a backgammon play be entered one die at a time.
//
// The service lists one spelling for each position that a roll can lead to. A person may get there by other steps, so
// the steps are worked out here, and kept only if they can still end in a listed position.
//
// A layout is [own, other]: each side's checkers on its own points 1 to 24, with 0 for off and 25 for the bar.

export const OFF = 0;
export const BAR = 25;
const CHECKERS = 15;

/** Reads a GNU Backgammon position ID into the layout of the player on roll. */
export function readLayout(id) {
  const bits = [...atob(id)].map((byte) => [...byte.charCodeAt(0).toString(2).padStart(8, "0")].reverse().join(""));
  const counts = bits
    .join("")
    .split("0")
    .map((run) => run.length);
  const side = (points) => [CHECKERS - points.reduce((sum, count) => sum + count), ...points];
  return [side(counts.slice(25, 50)), side(counts.slice(0, 25))];
}

export function readSteps(play) {
  const point = (name) => (name === "bar" ? BAR : name === "off" ? OFF : Number(name));
  return [...play.toLowerCase().matchAll(/(\w+)\/(\w+)/g)].map(([, from, to]) => ({
    from: point(from),
    to: point(to),
  }));
}

/** A turn in progress: { layout, dice, steps, play }. `steps` can be taken next; `play` is set once there are none. */
export function beginTurn(layout, dice, plays) {
  const listed = new Map(plays.map((play) => [String(readSteps(play).reduce(moved, layout)), play]));
  const known = new Map();

  function turnAt(here, left) {
    const key = `${here} ${left}`;
    if (!known.has(key)) {
      const possible = possibleSteps(here, left);
      const steps = possible
        .map((step) => ({ ...step, turn: turnAt(moved(here, step), left.toSpliced(left.indexOf(step.die), 1)) }))
        .filter(({ turn }) => turn.play || turn.steps.length);
      known.set(key, { layout: here, dice: left, steps, play: possible.length ? undefined : listed.get(String(here)) });
    }
    return known.get(key);
  }
  return turnAt(layout, dice[0] === dice[1] ? [...dice, ...dice] : dice);
}

function possibleSteps([own, other], dice) {
  const rearmost = own.findLastIndex((count) => count > 0);
  const sources = rearmost === BAR ? [BAR] : [...own.keys()].filter((point) => point !== OFF && own[point]);
  const allowed = (from, die) =>
    from > die ? other[BAR - (from - die)] < 2 : rearmost <= 6 && (from === die || from === rearmost);
  return [...new Set(dice)]
    .sort()
    .flatMap((die) =>
      sources.filter((from) => allowed(from, die)).map((from) => ({ from, to: Math.max(from - die, OFF), die })),
    );
}

function moved(layout, { from, to }) {
  const [own, other] = layout.map((side) => [...side]);
  own[from]--;
  own[to]++;
  if (to !== OFF && other[BAR - to] === 1) [other[BAR - to], other[BAR]] = [0, other[BAR] + 1];
  return [own, other];
}
