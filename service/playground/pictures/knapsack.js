import { drawing, h, s } from "../lib/dom.js";
import { compact, number } from "../lib/format.js";
import { dots, extent, hue } from "./plane.js";

const [SACK, TOP, BOTTOM, LEFT, HEIGHT] = [34, 64, 26, 46, 360];

/** The sack as a bar that the items taken fill, above every item by weight and value. */
export function knapsack({ values, weights, capacity }, { solution }, { width }) {
  const taken = new Set(solution);
  let load = 0;
  const packed = [...taken].map((item) => {
    const [x, size] = [load, weights[item]].map((weight) => (width * weight) / (capacity || 1));
    load += weights[item];
    const label = size > 22 && s("text.inside", { x: x + size / 2, y: SACK / 2 }, item);
    return [s(`rect.swatch.${hue(1)}`, { x, width: size, height: SACK, rx: 3, class: size < 6 && "thin" }), label];
  });

  const [heaviest, dearest] = [weights, values].map((list) => extent(list)[1] || 1);
  const place = (item) => [
    LEFT + ((width - LEFT - 12) * weights[item]) / heaviest,
    HEIGHT - BOTTOM - ((HEIGHT - BOTTOM - TOP) * values[item]) / dearest,
  ];
  const size = values.length > 300 ? 4 : 11;
  const svg = drawing(
    "svg",
    width,
    HEIGHT,
    `${taken.size} of ${values.length} items taken`,
    s("rect.floor", { width, height: SACK, rx: 3 }),
    packed,
    s("path.edges", { d: `M${LEFT} ${TOP}V${HEIGHT - BOTTOM}H${width}` }),
    dots("node", [...values.keys()].filter((item) => !taken.has(item)).map(place), size),
    dots("taken", [...taken].map(place), size),
    s("text.tick.end", { x: LEFT - 6, y: TOP + 4 }, compact(dearest)),
    s("text.tick.end", { x: LEFT - 6, y: TOP + 20 }, "value"),
    s("text.tick.end", { x: width, y: HEIGHT - 8 }, `weight ${compact(heaviest)}`),
  );
  return [
    svg,
    h(
      "p.muted.small",
      `${taken.size} of ${values.length} items, in colour, weigh ${number(load)} of ${number(capacity)}.`,
    ),
  ];
}
