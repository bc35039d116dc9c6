// A chart with two linear axes.

import { drawing, s } from "../lib/dom.js";
import { compact } from "../lib/format.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [48, 14, 28, 26];

/** `x` and `y` are each axis's [low, high]. `draw(place)` returns the content, given what takes a point to its pixels. */
export function chart({ width, height = 200, heading, label, x, y, spellX = compact, spellY = compact }, draw) {
  const share = (value, [low, high]) => (high > low ? (value - low) / (high - low) : 0.5);
  const place = ([across, up]) => [
    LEFT + (width - LEFT - RIGHT) * share(across, x),
    height - BOTTOM - (height - TOP - BOTTOM) * share(up, y),
  ];
  return drawing(
    "svg.chart",
    width,
    height,
    label,
    s("text.heading", { x: LEFT, y: 14 }, heading),
    s("path.edges", { d: `M${LEFT} ${TOP}V${height - BOTTOM}H${width - RIGHT}` }),
    y.map((value) => s("text.tick.end", { x: LEFT - 6, y: place([0, value])[1] + 4 }, spellY(value))),
    s("text.tick", { x: LEFT, y: height - 6 }, spellX(x[0])),
    s("text.tick.end", { x: width - RIGHT, y: height - 6 }, spellX(x[1])),
    draw(place),
  );
}
