// An explicit game tree, with the expected line through it.

import { drawing, h, s } from "../lib/dom.js";
import { compact } from "../lib/format.js";
import { polyline } from "./plane.js";

const LEVEL = 90;
const MARGIN = 24;
const LEAF_WIDTH = 18;
const MOST_LEAVES = 128;
const SHAPES = { max: "M0 -11l11 18h-22z", min: "M0 11l11 -18h-22z", chance: "M-9 0a9 9 0 1 0 18 0a9 9 0 1 0-18 0" };

export function tree(root, line, room) {
  const [leaves, depth] = measure(root);
  if (leaves > MOST_LEAVES) return h("p.muted", `A tree of ${leaves} leaves. The expected line: ${line.join(", ")}`);
  const width = Math.max(room, leaves * LEAF_WIDTH);
  const [edges, nodes] = [[], []];
  let placed = 0;

  // `rest` is what is left of the expected line, or null beside it.
  function draw(node, level, player, rest) {
    const y = MARGIN + level * LEVEL;
    const children = childrenOf(node);
    if (!children.length) {
      const x = ((placed++ + 0.5) * width) / leaves;
      nodes.push(s(`text.leaf${rest ? ".chosen" : ""}`, { x, y: y + 12 }, compact(node)));
      return [x, y];
    }
    const kind = isChance(node) ? "chance" : player ? "min" : "max";
    const followed = (name) => rest && String(rest[0]).toLowerCase() === name.toLowerCase();
    const ends = children.map(([name, child]) =>
      draw(child, level + 1, kind === "chance" ? player : 1 - player, followed(name) ? rest.slice(1) : null),
    );
    const x = (ends[0][0] + ends.at(-1)[0]) / 2;
    children.forEach(([name], index) => {
      edges.push(s(followed(name) ? "path.route" : "path.edges", { d: polyline([[x, y], ends[index]]) }));
      const label = kind === "chance" ? compact(node.chance[index][0]) : !Array.isArray(node) && name;
      nodes.push(label && s("text.weight", { x: (x + 2 * ends[index][0]) / 3, y: y + (2 * LEVEL) / 3 }, label));
    });
    nodes.push(s(`path.choice.${kind}`, { d: SHAPES[kind], transform: `translate(${x} ${y})` }));
    return [x, y];
  }

  draw(root, 0, 0, line);
  const legend = h("p.muted.small", "▲ maximises, ▼ minimises and ● is chance.");
  return [drawing("svg", width, 2 * MARGIN + depth * LEVEL, `A game tree of ${leaves} leaves`, edges, nodes), legend];
}

function isChance(node) {
  return Array.isArray(node.chance) && Object.keys(node).length === 1;
}

function childrenOf(node) {
  return Object.entries(isChance(node) ? node.chance.map(([, child]) => child) : node);
}

/** Returns the number of leaves, and the depth. */
function measure(node) {
  const sizes = childrenOf(node).map(([, child]) => measure(child));
  return sizes.reduce(
    ([leaves, depth], size) => [leaves + size[0], Math.max(depth, size[1] + 1)],
    [Number(!sizes.length), 0],
  );
}
