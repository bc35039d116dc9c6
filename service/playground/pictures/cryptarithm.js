import { h } from "../lib/dom.js";
import { hue } from "./plane.js";

/** The sum set out in columns, with each letter's digit below it. */
export function cryptarithm({ equation }, { solution }) {
  const letters = Object.keys(solution ?? {});
  const column = (symbol) =>
    h(
      `span.digit.${letters.includes(symbol) ? hue(letters.indexOf(symbol)) : "blank"}`,
      h("small", symbol),
      String(solution?.[symbol] ?? symbol),
    );
  const terms = [...equation.toUpperCase().matchAll(/([-+*=]*)\s*([\p{L}\d]+)/gu)];
  const row = ([, sign, word]) =>
    h(
      "div",
      { class: sign.includes("=") && "total" },
      h("span.sign", sign.replace("*", "×").replace("-", "−")),
      [...word].map(column),
    );
  return h("div.sum", terms.map(row));
}
