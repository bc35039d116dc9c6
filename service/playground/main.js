// Shows the section that the address names: #play/chess, #solve/romania.

import { list } from "./lib/api.js";
import { h } from "./lib/dom.js";
import { askForKey } from "./lib/key.js";
import { address, lastName } from "./lib/work.js";
import { playView } from "./play/view.js";
import { reviewView } from "./review/view.js";
import { rulesView } from "./rules/view.js";
import { solveView } from "./solve/view.js";

const VIEWS = { play: playView, rules: rulesView, review: reviewView, solve: solveView };
const main = document.querySelector("main");
const views = {};
let catalogue;

async function route() {
  try {
    catalogue ??= readCatalogue();
    const offered = await catalogue;
    const { section, name } = address();
    const wanted = Object.hasOwn(VIEWS, section) ? section : "play";
    for (const link of document.querySelectorAll("[data-section]")) {
      link.ariaCurrent = link.dataset.section === wanted ? "page" : null;
    }
    const view = (views[wanted] ??= VIEWS[wanted](offered));
    if (!view.element.isConnected) main.replaceChildren(view.element);
    view.open(name ?? lastName(wanted));
  } catch (error) {
    catalogue = undefined;
    const ways = [h("button", { onclick: route }, "Try again"), h("a", { href: "#play" }, "Go to the games")];
    main.replaceChildren(h("div.card.notice", { role: "alert" }, h("p", error.message), h("div.row", ways)));
  }
}

async function readCatalogue() {
  const [algorithms, games, examples] = await Promise.all(["algorithms", "games", "examples"].map(list));
  return { algorithms, games, examples };
}

document.querySelector("#key-button").addEventListener("click", async () => {
  if (await askForKey("Needed only when the service has keys. It is kept until this tab closes.")) route();
});
addEventListener("popstate", route);
route();
