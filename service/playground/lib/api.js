// Calls to the service's public API.

import { apiKey, askForKey } from "./key.js";

export const API = new URL("v1/", document.baseURI);
const QUICK_WAIT_S = 0.2;
const LARGEST_FETCHED = 40e6;

/** A problem document as an exception. */
export class Refusal extends Error {
  constructor(problem) {
    super(problem.errors?.[0]?.detail ?? problem.detail);
    this.status = problem.status;
    this.errors = problem.errors ?? [];
  }
}

async function send(method, path, body) {
  const key = apiKey();
  const headers = { "Content-Type": "application/json", ...(key && { Authorization: `Bearer ${key}` }) };
  const response = await fetch(new URL(path, API), { method, headers, body: JSON.stringify(body) }).catch(() => {
    throw new Refusal({ detail: "The service does not answer. Is it still running?" });
  });
  if (response.ok) return response;
  if (response.status === 401) {
    const reason = key ? "The service does not know that key." : "This service needs a key.";
    if (apiKey() !== key || (await askForKey(reason))) return send(method, path, body);
  }
  const plain = { status: response.status, detail: `The service answered ${response.status}.` };
  throw new Refusal(await response.json().catch(() => plain));
}

async function call(method, path, body) {
  return (await send(method, path, body)).json();
}

export async function list(name) {
  return (await call("GET", name))[name];
}

export function position(problem, viewer) {
  return call("POST", "positions", { problem, viewer });
}

/** The same game with `position` and `moves` in place of its record, if it has one. */
export async function withoutRecord(problem) {
  return problem.record ? (await call("POST", "positions", { problem, expand_record: true })).problem : problem;
}

export async function storeProblem(problem) {
  return (await call("POST", "problems", problem)).id;
}

let lastStored = {};

/** The last one is kept, since an id stands for its content. Of a very large one, only the type is fetched. */
export async function storedProblem(ref) {
  if (lastStored.ref !== ref) {
    const entry = (await list("problems")).find(({ id }) => id === ref);
    const isTooLarge = entry?.bytes > LARGEST_FETCHED;
    const problem = isTooLarge
      ? { type: entry.type, isTooLarge }
      : await call("GET", `problems/${encodeURIComponent(ref)}`);
    lastStored = { ref, problem };
  }
  return lastStored.problem;
}

export function isFinished(job) {
  return job.status !== "queued" && job.status !== "running";
}

/** Runs a job to its end, showing it to `onProgress` on the way. `signal` stops the search and keeps its best. */
export async function runJob(request, options) {
  return follow(await call("POST", `jobs?wait=${QUICK_WAIT_S}`, request), options);
}

/** The same for a job that was started before the page was loaded. */
export async function resumeJob(id, options) {
  return follow(await call("GET", `jobs/${encodeURIComponent(id)}`), options);
}

/** Throws unless the job has succeeded. */
export function succeeded(job) {
  if (job.status !== "succeeded") throw new Refusal(job.error ?? { detail: "The search was cancelled." });
  return job;
}

async function follow(job, { signal, onProgress } = {}) {
  if (isFinished(job)) return job;
  const stop = () => call("POST", `jobs/${job.id}/stop`).catch(() => {}); // The stream reports what went wrong.
  if (signal?.aborted) stop();
  signal?.addEventListener("abort", stop);
  try {
    onProgress?.(job);
    while (true) {
      for await (job of events(`jobs/${job.id}/events`)) {
        if (isFinished(job)) return job;
        onProgress?.(job);
      }
      job = await call("GET", `jobs/${job.id}?wait=1`);
      if (isFinished(job)) return job;
    }
  } finally {
    signal?.removeEventListener("abort", stop);
  }
}

// Read by hand because EventSource cannot send a key. A stream that breaks simply ends.
async function* events(path) {
  const reader = (await send("GET", path)).body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  while (true) {
    const { value, done } = await reader.read().catch(() => ({ done: true }));
    if (done) return;
    const lines = (rest + value).split("\n");
    rest = lines.pop();
    for (const line of lines) if (line.startsWith("data:")) yield JSON.parse(line.slice(5));
  }
}
