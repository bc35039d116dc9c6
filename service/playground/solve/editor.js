// The request's editor: a plain textarea over a coloured copy of its text, in which mistakes are marked.

import { fill, h } from "../lib/dom.js";
import { layOut } from "../lib/layout-json.js";
import { locate, scan, tokens } from "../lib/scan-json.js";

const LONGEST_COLOURED = 40_000;
const CHARACTER_PX = 7.6;

export function createEditor({ onInput, onSubmit }) {
  const backdrop = h("pre", { "aria-hidden": "true" });
  const plainTyping = { wrap: "off", spellcheck: "false", autocapitalize: "off" };
  const area = h("textarea", { "aria-label": "Request, as JSON", ...plainTyping });
  const scroller = h("div.editor", h("div.layers", backdrop, area));
  const complaints = h("ul.complaints", { role: "alert" });

  area.addEventListener("input", () => {
    showErrors([]);
    onInput();
  });
  area.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) onSubmit();
  });

  /** Lists mistakes, each { detail } with a `pointer`, or a `start` and an `end`, and marks the first. */
  function showErrors(mistakes) {
    const { spans } = mistakes.some(({ pointer }) => pointer !== undefined) ? scan(area.value) : {};
    const placed = mistakes.map((one) => (spans?.has("") ? { ...one, ...locate(spans, one.pointer) } : one));
    fill(complaints, placed.map(errorItem));
    area.ariaInvalid = String(placed[0]?.start !== undefined);
    mark(placed[0]);
  }

  function errorItem(mistake) {
    if (mistake.start === undefined) return h("li", mistake.detail);
    const line = area.value.slice(0, mistake.start).split("\n").length;
    const reveal = () => {
      area.focus({ preventScroll: true });
      area.setSelectionRange(mistake.start, mistake.end);
      mark(mistake);
    };
    const place = mistake.pointer ? `Line ${line}, ${mistake.pointer}` : `Line ${line}`;
    return h("li", h("button.link", { type: "button", onclick: reveal }, place), " ", mistake.detail);
  }

  function mark(span) {
    const text = `${area.value}\n`;
    if (span?.start === undefined) return backdrop.replaceChildren(coloured(text));
    const marked = h("mark", text.slice(span.start, span.end));
    fill(backdrop, coloured(text.slice(0, span.start)), marked, coloured(text.slice(span.end)));
    scroller.scrollTo(marked.offsetLeft - scroller.clientWidth / 2, marked.offsetTop - scroller.clientHeight / 3);
  }

  return {
    element: h("div", scroller, complaints),
    showErrors,

    /** The request, or undefined if the text is not a JSON object. */
    peek() {
      try {
        const request = JSON.parse(area.value);
        return request?.constructor === Object ? request : undefined;
      } catch {
        return undefined;
      }
    },

    /** The same, but says what is wrong. */
    read() {
      const request = this.peek();
      showErrors(request ? [] : [scan(area.value).mistake ?? { detail: "A request is an object.", pointer: "" }]);
      return request;
    },

    write(request, { rewind = false } = {}) {
      area.value = layOut(request, Math.max(36, Math.floor(scroller.clientWidth / CHARACTER_PX) - 5));
      showErrors([]);
      if (rewind) scroller.scrollTo(0, 0);
    },
  };
}

function coloured(text) {
  if (text.length > LONGEST_COLOURED) return text;
  const parts = [];
  let copied = 0;
  for (const { kind, start, end } of tokens(text)) {
    if (kind === "other") continue;
    const role = kind === "string" && text[end] === ":" ? "name" : kind;
    parts.push(text.slice(copied, start), h(`span.${role}`, text.slice(start, end)));
    copied = end;
  }
  return h("span", parts, text.slice(copied));
}
