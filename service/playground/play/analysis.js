// The values of the best moves that a search found.

import { h } from "../lib/dom.js";
import { compact, duration, proof, signed } from "../lib/format.js";

/** With `onMove`, each move is a button that plays it. */
export function moveValues({ result }, onMove) {
  const scale = Math.max(1, ...result.moves.map(({ value }) => Math.abs(value ?? 0))); // A tree's payoffs have any scale.
  const row = ({ move, value, probability }) => {
    value = probability ?? value ?? 0; // A learnt strategy gives each move a probability.
    const bar = h(`span.bar.${value < 0 ? "bad" : "good"}`);
    bar.style.width = `${(50 * Math.abs(value)) / scale}%`;
    const name = onMove ? h("button.link", { onclick: () => onMove(move) }, move) : h("span", move);
    return h(
      "li",
      name,
      h("span.gauge", bar),
      h("span.value", probability === undefined ? signed(value) : `${Math.round(100 * value)}%`),
    );
  };
  return h("ol.move-values", result.moves.map(row));
}

export function effort({ algorithm, result, stats }) {
  const searched = `${algorithm}: ${compact(stats.nodes)} nodes, depth ${stats.depth}, ${duration(stats.search_ms)}.`;
  return h("p.muted.small", searched, result.proven && h("strong", ` Proven ${proof(result.proven)}.`));
}
