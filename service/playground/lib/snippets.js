// A request as code to paste: a curl line, or a Python program.

import { API } from "./api.js";
import { h } from "./dom.js";
import { apiKey } from "./key.js";
import { layOut } from "./layout-json.js";
import { tokens } from "./scan-json.js";

const PYTHON_WORDS = { true: "True", false: "False", null: "None" };
const WIDTH = 100;

// The key itself is never copied: a snippet may end up in a chat or a repository.
function asCurl(request) {
  return [
    `curl '${API}jobs?wait=60'`,
    "-H 'Content-Type: application/json'",
    ...(apiKey() ? ['-H "Authorization: Bearer $DEEPEN_API_KEY"'] : []),
    `-d '${layOut(request, WIDTH).replaceAll("'", "'\\''")}'`,
  ].join(" \\\n  ");
}

function asPython(request) {
  const json = layOut(request, WIDTH);
  let literal = "";
  let copied = 0;
  for (const { text, end, start } of tokens(json)) {
    literal += json.slice(copied, start) + (Object.hasOwn(PYTHON_WORDS, text) ? PYTHON_WORDS[text] : text);
    copied = end;
  }
  const address = JSON.stringify(new URL("..", API).href.replace(/\/$/, ""));
  return [
    ...(apiKey() ? ["import os", ""] : []),
    "from deepen_client import Client",
    "",
    `request = ${literal}`,
    `client = Client(${address}${apiKey() ? ', api_key=os.environ["DEEPEN_API_KEY"]' : ""})`,
    "print(client.solve(**request).result)",
    "",
  ].join("\n");
}

/** Buttons that copy a link to `currentWork()`, and what `currentRequest()` returns as code. */
export function copyButtons(currentWork, currentRequest) {
  const asCode = (write) => () => {
    const request = currentRequest();
    return request && write(request);
  };
  return [
    copyButton("Copy link", () => currentWork().link, "Too large for a link"),
    copyButton("Copy as curl", asCode(asCurl)),
    copyButton("Copy as Python", asCode(asPython)),
  ];
}

function copyButton(label, currentText, ifNone = label) {
  const element = h("button.quiet", { type: "button", "aria-live": "polite" }, label);
  element.addEventListener("click", async () => {
    const text = currentText();
    element.textContent = !text ? ifNone : (await copy(text)) ? "Copied" : label;
    setTimeout(() => (element.textContent = label), 1500);
  });
  return element;
}

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // There is no clipboard on plain HTTP beyond loopback, so the text is offered for copying by hand.
    const area = h("textarea.snippet", { readonly: true, rows: 14, "aria-label": "Text to copy" }, text);
    const form = h("form", { method: "dialog" }, h("h2", "Copy this"), area, h("button", "Close"));
    const dialog = h("dialog", { onclose: () => dialog.remove() }, form);
    document.body.append(dialog);
    dialog.showModal();
    area.select();
    return false;
  }
}
