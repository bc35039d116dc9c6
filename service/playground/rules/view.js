// The Rules section: edit a game's rules, play them at once, and train the opponent.

import { position } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { createEditor } from "../lib/editor.js";
import { title } from "../lib/format.js";
import { Work } from "../lib/work.js";
import { describedGame, listRules } from "../play/games.js";
import { createTable } from "../play/table.js";
import { createTraining } from "./training.js";

const FIRST_EXAMPLE = "described_connect_four";
const CHECK_AFTER_MS = 600;
const HELP =
  "Edit these rules, or paste your own. They are checked as you type, and the game starts afresh when they change.";

export function rulesView({ algorithms, examples }) {
  const offered = listRules(examples);
  let work;
  let example;
  let playing; // The rules on the table, as text.
  let timer;
  let latestCheck = 0;

  const picker = h(
    "select",
    { onchange: () => (location.hash = `rules/${picker.value}`) },
    offered.map(({ name }) => h("option", { value: name }, title(name))),
  );
  const editor = createEditor({ label: "Rules, as JSON", onInput, onSubmit: () => check({ scroll: true }) });
  const verdict = h("p.muted.small", { "aria-live": "polite" });
  const resetButton = h("button.quiet", { onclick: reset }, "Restore the example");
  const table = createTable({
    currentWork: () => work,
    currentModel: () => training.model(),
    onSave: (game) => amend({ game }),
    onError: (error) => error.errors?.[0]?.pointer.startsWith("/problem/rules") && showErrors(error, { scroll: true }),
  });
  const training = createTraining(algorithms, {
    onSave: (saved) => amend({ private: saved }),
    onError: (error) => showErrors(error, { scroll: true }),
    onPlay() {
      table.setLevel(10);
      table.restart();
      table.stage.scrollIntoView({ block: "nearest" });
    },
  });
  const game = h("div.game", table.stage, training.element, table.panel);
  const element = h(
    "div.rules",
    h(
      "section.card.request",
      { "aria-label": "Rules" },
      h("label.field", "Start from", picker),
      h("p.muted.summary", HELP),
      editor.element,
      h("div.row", verdict, resetButton),
    ),
    game,
  );

  function open(name) {
    const named = (wanted) => offered.find((one) => one.name === wanted);
    const chosen = named(name) ?? named(FIRST_EXAMPLE) ?? offered[0];
    const opened = Work.open("rules", chosen.name);
    if (opened.id === work?.id) return;
    table.close();
    [work, example, playing, picker.value] = [opened, chosen, undefined, chosen.name];
    if (typeof work.data.text === "string") editor.text = work.data.text;
    else editor.write(example.rules, { rewind: true });
    training.open(work.data.private);
    resetButton.hidden = !work.data.text;
    check({ scroll: true });
  }

  function reset() {
    work.successor();
    open(example.name);
  }

  function amend(changes) {
    work.save({ ...work.data, ...changes });
  }

  function onInput() {
    amend({ text: editor.text });
    resetButton.hidden = false;
    markStale("Checking…", true);
    latestCheck++;
    clearTimeout(timer);
    timer = setTimeout(() => check({ scroll: false }), CHECK_AFTER_MS);
  }

  function markStale(message, isBusy) {
    verdict.textContent = message;
    verdict.ariaBusy = isBusy ? "true" : null;
    game.classList.add("stale");
    game.inert = true;
  }

  async function check(options) {
    clearTimeout(timer);
    const turn = ++latestCheck;
    const failed = () =>
      markStale(`These rules cannot be played yet.${playing ? " The game shown is an earlier one." : ""}`);
    const written = editor.read(options);
    if (!written) return failed();
    markStale("Checking…", true);
    const { rules } = findRules(written);
    try {
      await position({ type: "game", rules });
    } catch (error) {
      if (turn !== latestCheck) return;
      showErrors(error, options);
      return failed();
    }
    if (turn === latestCheck) play(rules);
  }

  function play(rules) {
    const text = JSON.stringify(rules);
    [verdict.textContent, verdict.ariaBusy, game.inert] = ["No mistakes found.", null, false];
    game.classList.remove("stale");
    if (text === playing) return;
    const { moves, ownTurns, ...settings } = work.data.game ?? {};
    const isSameGame = work.data.played === undefined || work.data.played === digest(text);
    playing = text;
    amend({ played: digest(text) });
    training.setRules(rules);
    const label = text === JSON.stringify(example.rules) ? title(example.name) : "Your game";
    table.open(describedGame(rules, label), isSameGame ? { ...settings, moves, ownTurns } : settings);
  }

  function showErrors({ errors, message }, options) {
    const { pointer: root } = findRules(editor.peek() ?? {});
    const inText = ({ pointer, detail }) =>
      pointer.startsWith("/problem/rules") ? { pointer: pointer.replace("/problem/rules", root), detail } : { detail };
    editor.showErrors(errors?.length ? errors.map(inText) : [{ detail: message }], options);
  }

  return { element, open };
}

/** Rules may be pasted by themselves, or within a problem, a request or an example. */
function findRules(value, pointer = "") {
  const name = ["request", "problem", "rules"].find((one) => value[one]?.constructor === Object);
  return name ? findRules(value[name], `${pointer}/${name}`) : { rules: value, pointer };
}

/** Tells whether saved moves belong to these rules, without a second copy of the rules in the link. */
function digest(text) {
  return [...text].reduce((sum, character) => (Math.imul(sum, 31) + character.codePointAt(0)) | 0, 0);
}
