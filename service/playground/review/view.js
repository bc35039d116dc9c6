// The Review section: paste or open the record of a game, and see where it turned.

import { resumeJob, runJob, succeeded } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { copyButtons } from "../lib/snippets.js";
import { Work } from "../lib/work.js";
import { picture } from "../pictures/index.js";
import { footnotes } from "../solve/facts.js";

// Morphy against the Duke of Brunswick and Count Isouard, Paris, 1858.
const EXAMPLE = `1. e4 e5 2. Nf3 d6 3. d4 Bg4 4. dxe5 Bxf3 5. Qxf3 dxe5 6. Bc4 Nf6 7. Qb3 Qe7 8. Nc3 c6 9. Bg5 b5
10. Nxb5 cxb5 11. Bxb5+ Nbd7 12. O-O-O Rd8 13. Rxd7 Rxd7 14. Rd1 Qe6 15. Bxd7+ Nxd7 16. Qb8+ Nxb8 17. Rd8# 1-0`;
const TIMES_MS = [3000, 10_000, 60_000];
const LARGEST_FILE = 4e6;

export function reviewView() {
  let work;
  let activity = new AbortController();

  const area = h("textarea.snippet", { rows: 10, spellcheck: "false", oninput: () => edit(area.value) });
  const file = h("input", { type: "file", accept: ".pgn,.sgf,.pdn,.txt", onchange: openFile });
  const time = h(
    "select",
    TIMES_MS.map((ms) => h("option", { value: ms }, `${ms / 1000} s`)),
  );
  const [origin, complaints] = [h("p.summary"), h("ul.complaints", { role: "alert" })];
  const stopButton = h("button", { onclick: () => activity.abort(), hidden: true }, "Stop");
  const [news, canvas, notes] = [h("p.muted", { role: "status" }), h("div.picture"), h("div")];
  const answer = h("section.card.answer", { "aria-label": "Review" }, news, canvas, notes);
  const element = h(
    "div.solve",
    h(
      "section.card.request",
      { "aria-label": "Record" },
      origin,
      h("label.field", "A game of chess (PGN), Go (SGF) or checkers (PDN)", area),
      h("label.field", "Or open a file", file),
      complaints,
      h("label.field", "Time for the whole game", time),
      h("div.row", h("button.primary", { onclick: run }, "Review"), stopButton),
      h(
        "div.row",
        copyButtons(() => work, request),
      ),
    ),
    answer,
  );

  function open() {
    const opened = Work.open("review", "game");
    if (opened.id === work?.id) return;
    work = opened;
    const { problem, text, private: { jobId } = {} } = work.data;
    area.value = problem ? "" : String(text ?? EXAMPLE);
    origin.textContent = problem ? "This is a game from the Play section. Paste a record to review another." : "";
    fill(canvas);
    fill(notes);
    if (jobId) watch((options) => resumeJob(jobId, options));
    else run();
  }

  function request() {
    const problem = work.data.problem ?? { type: "game", game: gameOf(area.value), record: area.value };
    return { problem, algorithm: "review", budget: { time_ms: Number(time.value) } };
  }

  function edit(text) {
    if (work.data.problem) work = work.successor();
    work.save({ text });
    activity.abort();
    activity = new AbortController();
    for (const place of [origin, canvas, notes, complaints]) fill(place);
    finish("Press Review to go through this game.");
  }

  async function openFile() {
    const [chosen] = file.files;
    if (!chosen) return;
    if (chosen.size > LARGEST_FILE)
      return fill(complaints, h("li", "A record may take 4 MB. Open a file with one game."));
    edit((area.value = await chosen.text()));
    run();
  }

  function run() {
    return watch((options) => runJob(request(), options));
  }

  async function watch(start) {
    activity.abort();
    const own = (activity = new AbortController());
    const { problem } = request();
    let latest;
    const show = async (job) => {
      if (own !== activity || !(latest = job).result?.review) return;
      const drawn = await picture(problem, job, { width: canvas.clientWidth || 600 });
      if (own !== activity || job !== latest) return;
      work.save({ ...work.data, private: { jobId: job.id } });
      fill(canvas, drawn);
      fill(notes, footnotes(job));
    };
    fill(complaints);
    [news.textContent, answer.ariaBusy, stopButton.hidden] = ["Reviewing…", "true", false];
    try {
      await show(succeeded(await start({ signal: own.signal, onProgress: show })));
      if (own === activity) finish("The review is done.");
    } catch (error) {
      if (own !== activity) return;
      if (error.status === 404) return run(); // The job has expired.
      fill(complaints, h("li", error.message));
      finish("There is no review.");
    }
  }

  function finish(message) {
    [news.textContent, answer.ariaBusy, stopButton.hidden] = [message, "false", true];
  }

  return { element, open };
}

/** SGF opens with a node. PDN numbers its squares, where PGN's moves have a file and a rank. */
function gameOf(record) {
  if (/^\W*\(\s*;/.test(record)) return "go";
  const moves = record.replace(/\[.*?\]|\{.*?\}/gs, "");
  return /\d[-x]\d/.test(moves) && !/[a-h][1-8]/.test(moves) ? "checkers" : "chess";
}
