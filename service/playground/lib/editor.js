// An editor of JSON: a plain textarea over a coloured copy of its text, in which mistakes are marked.

import { fill, h } from "./dom.js";
import { layOut } from "./layout-json.js";
import { locate, narrowed, scan, tokens } from "./scan-json.js";

const LONGEST_COLOURED = 40_000;
const CHARACTER_PX = 7.6;

export function createEditor({ label, onInput, onSubmit }) {
  const backdrop = h("pre", { "aria-hidden": "true" });
  const plainTyping = { wrap: "off", spellcheck: "false", autocapitalize: "off" };
  const area = h("textarea", { "aria-label": label, ...plainTyping });
  const scroller = h("div.editor", h("div.layers", backdrop, area));
  const complaints = h("ul.complaints", { role: "alert" });
  let placed = [];

  let pending; // Inserting many lines may fire an event for each, and they are handled together.

  function flush() {
    if (!pending) return;
    pending = clearTimeout(pending);
    showErrors([]);
    onInput();
  }

  area.addEventListener("input", () => (pending ??= setTimeout(flush)));
  area.addEventListener("blur", flush);
  area.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    flush();
    onSubmit();
  });

  /** Lists mistakes, each { detail } with a `pointer`, or a `start` and an `end`, and marks them. */
  function showErrors(mistakes, { scroll = true } = {}) {
    const { spans } = mistakes.some(({ pointer }) => pointer !== undefined) ? scan(area.value) : {};
    const place = (one) => narrowed(area.value, spans, one) ?? locate(spans, one.pointer);
    placed = mistakes.map((one) => (spans?.has("") && one.pointer !== undefined ? { ...one, ...place(one) } : one));
    fill(complaints, placed.map(errorItem));
    area.ariaInvalid = String(placed[0]?.start !== undefined);
    mark(scroll && placed[0]);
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
    const detail = mistake.detail.slice(mistake.placeLength); // Its own line and column would be a second count.
    return h("li", h("button.link", { type: "button", onclick: reveal }, place), " ", detail);
  }

  /** Marks every mistake, and scrolls to `shown`. */
  function mark(shown) {
    const [text, parts] = [`${area.value}\n`, []];
    let [copied, target] = [0, undefined];
    for (const one of placed.filter(({ start }) => start !== undefined).toSorted((a, b) => a.start - b.start)) {
      if (one.start < copied) continue;
      parts.push(coloured(text.slice(copied, one.start)), h("mark", text.slice(one.start, one.end)));
      if (one === shown) target = parts.at(-1);
      copied = one.end;
    }
    fill(backdrop, parts, coloured(text.slice(copied)));
    if (!target) return;
    scroller.scrollTo(target.offsetLeft - scroller.clientWidth / 2, target.offsetTop - scroller.clientHeight / 3);
  }

  return {
    element: h("div", scroller, complaints),
    showErrors,

    get text() {
      return area.value;
    },

    set text(text) {
      area.value = text;
      showErrors([]);
      scroller.scrollTo(0, 0);
    },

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
    read(options) {
      const request = this.peek();
      showErrors(request ? [] : [scan(area.value).mistake ?? { detail: "Expected an object.", pointer: "" }], options);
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
