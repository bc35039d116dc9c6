// Bars along a time axis, in lanes: a Gantt chart.

import { drawing, s } from "../lib/dom.js";
import { compact } from "../lib/format.js";
import { extent, hue } from "./plane.js";

const [LEFT, RIGHT, LANE, AXIS] = [84, 12, 26, 22];
const MOST_LANES = 60;
const LONGEST_NAME = 11;
const CHARACTER_PX = 7;

/** Each lane is { name, bars }, and each bar { from, to, name, colour }, or else { from, to, isFaint }. */
export function timeline(allLanes, width, label) {
  const lanes = allLanes.slice(0, MOST_LANES);
  const [first, last] = extent(lanes.flatMap(({ bars }) => bars.flatMap(({ from, to }) => [from, to])));
  const x = (time) => LEFT + ((width - LEFT - RIGHT) * (time - first)) / (last - first || 1);
  const height = lanes.length * LANE + AXIS;
  const bar =
    (top) =>
    ({ from, to, name = "", colour, isFaint }) => {
      const box = { x: x(from), y: top + 3, width: Math.max(3, x(to) - x(from)), height: LANE - 6, rx: 3 };
      if (isFaint) return s("rect.floor", box);
      return [
        s(`rect.swatch.thin.${hue(colour)}`, box, s("title", `${name}: ${compact(from)} to ${compact(to)}`)),
        name.length * CHARACTER_PX < box.width &&
          s("text.inside", { x: box.x + box.width / 2, y: top + LANE / 2 }, name),
      ];
    };
  const shortened = (name) => (name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1)}…` : name);
  return drawing(
    "svg.timeline",
    width,
    height,
    label,
    lanes.map(({ name, bars }, index) => [
      s("text.tick.end", { x: LEFT - 8, y: (index + 0.5) * LANE + 4 }, shortened(name)),
      bars.map(bar(index * LANE)),
    ]),
    s("path.edges", { d: `M${LEFT} 0V${height - AXIS}H${width - RIGHT}` }),
    s("text.tick", { x: LEFT, y: height - 6 }, compact(first)),
    s("text.tick.end", { x: width - RIGHT, y: height - 6 }, compact(last)),
    allLanes.length > MOST_LANES &&
      s("text.tick", { x: width / 2, y: height - 6 }, `${MOST_LANES} of ${allLanes.length} lanes`),
  );
}
