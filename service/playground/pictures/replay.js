// Steps through frames, with a button and a slider.

import { h, prefersReducedMotion } from "../lib/dom.js";

/** `show(frame)` draws a frame from 0 to `last` and returns its caption. It plays once by itself if `autoplay`.
 * The element has `go(frame)`. */
export function replay({ last, durationMs, autoplay, show, rest = last }) {
  const slider = h("input", { type: "range", min: 0, max: last, "aria-label": "Step" });
  const caption = h("span.muted.caption");
  const button = h("button", { onclick: () => (playing ? halt() : play()) });
  const element = h("div.replay", button, slider, caption);
  let playing;
  let shown;

  function go(frame) {
    if (frame === shown) return;
    slider.value = shown = frame;
    slider.ariaValueText = caption.textContent = show(frame);
  }

  function halt() {
    playing = undefined;
    button.textContent = "Replay";
  }

  function play() {
    const from = shown < last ? shown : 0;
    const run = (playing = { began: performance.now() });
    button.textContent = "Pause";
    const tick = () => {
      if (playing !== run || !element.isConnected) return;
      go(Math.min(last, from + Math.floor(((performance.now() - run.began) * last) / durationMs)));
      if (shown < last) requestAnimationFrame(tick);
      else halt();
    };
    requestAnimationFrame(tick);
  }

  element.go = (frame) => {
    halt();
    go(frame);
  };
  slider.addEventListener("input", () => element.go(Number(slider.value)));
  const animated = autoplay && last > 0 && !prefersReducedMotion();
  go(animated ? 0 : rest);
  if (animated) play();
  else halt();
  return last > 0 && element;
}

/** Replays the states that a search explored, and then shows its path: `show(count, withPath)`. */
export function exploration({ trace }, job, show) {
  const total = trace?.length ?? 0;
  return replay({
    last: total,
    durationMs: Math.min(1800, 220 * total),
    autoplay: job.status === "succeeded",
    show(count) {
      show(count, count === total);
      return `${count.toLocaleString("en")} explored`;
    },
  });
}
