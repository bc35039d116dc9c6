// Shows the section that the address names: #play/chess, #solve/romania.

import { list } from "./lib/api.js";
import { h } from "./lib/dom.js";
import { askForKey } from "./lib/key.js";
import { playView } from "./play/view.js";
import { solveView } from "./solve/view.js";

const main = document.querySelector("main");
let views;
let shown;

async function route() {
  const [section, name] = location.hash.slice(1).split("/");
  const wanted = section === "solve" ? "solve" : "play";
  for (const link of document.querySelectorAll("[data-section]")) {
    link.ariaCurrent = link.dataset.section === wanted ? "page" : null;
  }
  try {
    views ??= makeViews();
    const view = (await views)[wanted];
    if (view !== shown) main.replaceChildren((shown = view).element);
    view.open(name);
  } catch (error) {
    views = shown = undefined;
    const retry = h("button", { onclick: route }, "Try again");
    main.replaceChildren(h("div.card.notice", { role: "alert" }, h("p", error.message), retry));
  }
}

async function makeViews() {
  const [algorithms, games, examples] = await Promise.all(["algorithms", "games", "examples"].map(list));
  const play = playView(games, examples);
  return { play, solve: solveView(algorithms, examples, play.adopt) };
}

document.querySelector("#key-button").addEventListener("click", async () => {
  if (await askForKey("Needed only when the service has keys. It is kept until this tab closes.")) route();
});
addEventListener("hashchange", route);
route();
