// The Play section: a game against the service.

import { fill, h } from "../lib/dom.js";
import { Work } from "../lib/work.js";
import { listGames, OWN_GAME, ownGame } from "./games.js";
import { createTable } from "./table.js";

export function playView({ games, examples }) {
  const offered = listGames(games, examples);
  let own; // The problem that was sent over from the Solve section.
  let work;

  const menu = h("nav.chips", { "aria-label": "Games" });
  const table = createTable({
    currentWork: () => work,
    onSave: (game) => work.save({ ...game, own: work.data.own }),
    onRestart() {
      const { data } = work;
      if (data.moves?.length) (work = work.successor()).data = { own: data.own };
    },
  });

  function open(name) {
    const known = name === OWN_GAME || offered.some((game) => game.name === name);
    const opened = Work.open("play", known ? name : offered[0].name);
    if (opened.id === work?.id) return;
    work = opened;
    if (work.data.own) own = ownGame(work.data.own);
    const all = own ? [...offered, own] : offered;
    const chosen = all.find((game) => game.name === name) ?? offered[0];
    fill(menu, chips(all, chosen));
    menu.scrollLeft = menu.querySelector("[aria-current]").offsetLeft - menu.clientWidth / 3;
    table.open(chosen, work.data);
  }

  return { element: h("div.play", menu, table.stage, table.panel), open };
}

function chips(offered, chosen) {
  const link = (one) =>
    h("a", { href: `#play/${one.name}`, "data-key": one.name, "aria-current": one === chosen && "true" }, one.label);
  const option = (one) => h("option", { value: one.name, selected: one === chosen }, one.label);
  const described = h(
    "select",
    {
      "aria-label": "Games described by rules",
      "aria-current": chosen.isDescribed && "true",
      "data-key": "described",
      onchange: () => (location.hash = `play/${described.value}`),
    },
    h("option", { disabled: true, selected: !chosen.isDescribed }, "Described in JSON"),
    offered.filter((one) => one.isDescribed).map(option),
  );
  return [offered.filter((one) => !one.isDescribed).map(link), described];
}
