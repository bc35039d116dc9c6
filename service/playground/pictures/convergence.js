// The best objective so far, against time.

import { drawing, s } from "../lib/dom.js";
import { duration } from "../lib/format.js";
import { extent, marker } from "./plane.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [52, 10, 30, 24];

/** Time is on a logarithmic scale, since most of the gain comes in the first moments. */
export function convergencePlot(history, totalMs, width, height) {
  const [low, high] = extent(history.map(([, objective]) => objective));
  const firstMs = Math.max(history[0][0], 0.01);
  const span = Math.log(Math.max(totalMs, firstMs * 1.01) / firstMs);
  const x = (ms) => LEFT + ((width - LEFT - RIGHT) * Math.log(Math.max(ms / firstMs, 1))) / span;
  const y = (objective) => TOP + (height - TOP - BOTTOM) * ((high - objective) / (high - low || 1));
  const steps = history.map(([ms, objective], index) => (index ? `H${x(ms)}V` : `M${x(ms)} `) + y(objective));
  const label = (value) =>
    value.toLocaleString("en", {
      notation: Math.abs(value) < 1e5 ? "standard" : "compact",
      maximumSignificantDigits: 4,
    });
  return drawing(
    "svg.curve",
    width,
    height,
    `The objective went from ${history[0][1]} to ${history.at(-1)[1]}`,
    s("text.heading", { x: LEFT, y: 14 }, "Best so far, log time"),
    s("path.edges", { d: `M${LEFT} ${TOP}V${height - BOTTOM}H${width - RIGHT}` }),
    s("path.progress", { d: `${steps.join("")}H${width - RIGHT}` }),
    marker("latest", [x(history.at(-1)[0]), y(history.at(-1)[1])], 4),
    [low, high].map((value) =>
      s("text.tick.end", { x: LEFT - 6, y: y(value) + 4 }, label(Math.abs(value) < 1e-3 ? 0 : value)),
    ),
    s("text.tick", { x: LEFT, y: height - 6 }, duration(firstMs)),
    s("text.tick.end", { x: width - RIGHT, y: height - 6 }, duration(totalMs)),
  );
}
