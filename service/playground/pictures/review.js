// A reviewed game: the graph of its value, its mistakes, and a board to step through.

import { board } from "../boards/index.js";
import { position, withoutRecord } from "../lib/api.js";
import { fill, h, s } from "../lib/dom.js";
import { signed } from "../lib/format.js";
import { sidesOf } from "../play/games.js";
import { chart } from "./chart.js";
import { polyline } from "./plane.js";
import { replay } from "./replay.js";

const MISTAKES = { inaccuracy: "an inaccuracy", mistake: "a mistake", blunder: "a blunder" };
const OTHER_VERDICTS = { forced: "the only move", best: "the best move", good: "a good move" };

export async function review(sent, result, { width, job }) {
  const entries = result.review.filter(({ value }) => value !== null);
  const problem = await withoutRecord(sent);
  const sides = sidesOf(problem);
  const [place, comment] = [h("div.diagram"), h("p.comment", { "aria-live": "polite" })];
  const graph = valueGraph(entries, sides, width, (index) => controls?.go(index));
  /** Each player's moves are numbered from 1, as in a game of chess. */
  const numbered = (entry) => {
    const own = result.review.filter(({ player }) => player === entry.player);
    return `${own.indexOf(entry) + 1}. ${sides[entry.player]} ${entry.move}`;
  };
  let wanted;
  let controls;

  /** Step N is the position before entry N's move, with the best move marked. The last is the end of the game. */
  async function draw(step) {
    wanted = step;
    const earlier = { ...problem, moves: (problem.moves ?? []).slice(0, entries[step]?.ply) };
    const state = await position(earlier);
    if (step !== wanted) return;
    fill(place, board({ problem: earlier, state, seat: 0, sides, hint: entries[step]?.best, showsAll: true }));
    comment.textContent = entries[step] ? describe(entries[step], sides) : (state.remark ?? "The last position.");
  }

  const show = (step) => {
    draw(step).catch((error) => fill(place, h("p.muted", error.message)));
    graph.point(step);
    return step < entries.length ? `Before ${numbered(entries[step])}` : "The end";
  };
  if (job.status === "running" || !entries.length) return graph.element;
  const worst = entries.indexOf(entries.reduce((one, other) => (other.loss > one.loss ? other : one)));
  const rest = MISTAKES[entries[worst].verdict] ? worst : entries.length;
  await draw(rest);
  controls = replay({ last: entries.length, durationMs: 900 * entries.length, rest, show });
  const mistake = (entry, index) =>
    MISTAKES[entry.verdict] &&
    h(
      "li",
      h("button.link", { onclick: () => controls.go(index) }, numbered(entry)),
      h(`span.badge.${entry.verdict}`, entry.verdict),
      h("span.muted", `lost ${entry.loss.toFixed(2)}; ${entry.best} was best`),
    );
  const mistakes = entries.map(mistake).filter(Boolean);
  return [
    graph.element,
    place,
    comment,
    controls,
    mistakes.length ? h("ul.mistakes", { "aria-label": "Mistakes" }, mistakes) : h("p", "No mistakes were found."),
  ];
}

function describe({ player, move, verdict, value, best, best_value: bestValue, pv }, sides) {
  const played = `${sides[player]} played ${move}, ${MISTAKES[verdict] ?? OTHER_VERDICTS[verdict]} (${signed(value)}).`;
  if (!MISTAKES[verdict]) return played;
  return `${played} ${best} was best (${signed(bestValue)}).${pv.length ? ` The answer is ${pv.slice(0, 4).join(" ")}.` : ""}`;
}

/** With two players the values are the first one's. With more they are the mover's, so no line joins them. */
function valueGraph(entries, sides, width, onPick) {
  const isDuel = sides.length <= 2;
  const points = entries.map(({ player, value }, index) => [index + 1, isDuel && player === 1 ? -value : value]);
  const scale = Math.max(1, ...points.map(([, value]) => Math.abs(value)));
  const heading = `Value for ${isDuel ? sides[0] : "the mover"}, after each ply`;
  const cursor = s("path.flow");
  let pixel;
  const axes = { x: [0, Math.max(1, entries.length)], y: [-scale, scale], spellX: String, spellY: signed };
  const element = chart({ width, height: 150, heading, label: heading, ...axes }, (place) => {
    pixel = place;
    const dot = ({ verdict }, index) => {
      const [cx, cy] = place(points[index]);
      return s(`circle.verdict.${verdict}`, { cx, cy, r: MISTAKES[verdict] ? 6 : 2.5, onclick: () => onPick(index) });
    };
    return [
      s("path.edges", { d: polyline(axes.x.map((x) => place([x, 0]))) }),
      cursor,
      isDuel && s("path.progress", { d: polyline(points.map(place)) }),
      entries.map(dot),
    ];
  });
  const point = (step) =>
    cursor.setAttribute("d", polyline(axes.y.map((y) => pixel([Math.min(step + 1, axes.x[1]), y]))));
  return { element, point };
}
