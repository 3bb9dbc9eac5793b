// Long work: its progress, its Cancel button and its result. Each lane holds one job.

import { button, confirmed, note, row, warnings } from "./controls.js";
import { announce, el, redraw } from "./drawing.js";
import { ask, attempt, faultAt, faultBox, home, request } from "./server.js";
import { t } from "./texts.js";

let jobs = {};
let asked = 0;
let listener = () => {};

export const job = (lane) => jobs[lane];
export const isRunning = (lane) => jobs[lane]?.status === "running";
export const runningOf = (kind) => Object.keys(jobs).filter((lane) => isRunning(lane) && jobs[lane].kind === kind);
export const noWindow = () => Boolean(home.no_window) || runningOf("window").length > 0;
export const windowNote = () => home.no_window && el("p", { class: "warning" }, t(`page.${home.no_window}`));

export function whenEnded(listen) {
  listener = listen;
}

// Progress is written in place, since a button that is replaced in mid-click loses the click.
const outline = (all) => JSON.stringify(all, (key, value) => (key === "share" || key === "step" ? undefined : value));

export async function lookAtJobs() {
  const turn = ++asked;
  const now = await request("jobs");
  if (turn !== asked) return;
  const before = jobs;
  jobs = now;
  for (const [lane, state] of Object.entries(now)) {
    const isNews = before[lane]?.id !== state.id || before[lane].status === "running";
    if (isNews && state.status !== "running") {
      announce(t(`job.${state.status}`));
      await listener(lane, state);
    }
  }
  if (outline(before) !== outline(now)) redraw();
  for (const node of document.querySelectorAll("[data-lane]")) showProgress(node, jobs[node.dataset.lane]);
}

function showProgress(node, state) {
  if (!state) return;
  const bar = node.querySelector("progress");
  if (typeof state.share === "number") bar.value = state.share;
  else bar.removeAttribute("value");
  const waiting = state.step ? `${state.step.text}…` : t(state.kind === "window" ? "job.in_window" : "job.running");
  node.querySelector("span").textContent = state.stopping ? t("job.stopping") : waiting;
}

export async function startJob(action, form) {
  await ask(action, form);
  announce(t("job.running"));
  await lookAtJobs();
}

export const begin = (lane, action, form) => attempt(lane, () => startJob(action, form));
export const cancel = (lane) => begin(lane, "general/cancel", { lane });
export const forget = (lane) => begin(lane, "general/forget", { lane });

async function stop(lane) {
  const isWindow = jobs[lane].kind === "window";
  if (!isWindow || (await confirmed(t("job.stop_title"), t("job.stop_text"), "job.stop"))) cancel(lane);
}

export function progress(lane) {
  const state = jobs[lane];
  const label = state.kind === "window" ? "job.stop" : "job.cancel";
  const node = row(
    el("progress", { "aria-label": t("job.running") }),
    button(label, () => stop(lane), { key: `stop:${lane}`, disabled: state.stopping }),
    el("span", { class: "note wide" }),
  );
  node.dataset.lane = lane;
  showProgress(node, state);
  return node;
}

// `result` draws what the job has made. A job that is not `mine` belongs to another study or person.
export function jobBox(lane, result, { mine = () => true, running = progress } = {}) {
  const state = jobs[lane];
  if (!state || !mine(state.about)) return faultAt(lane);
  return el(
    "div",
    { class: "job", key: `job:${lane}`, tabIndex: -1 },
    faultAt(lane),
    state.status === "running" && running(lane),
    state.status === "cancelled" && !state.result && note(t("job.cancelled")),
    faultBox(state.fault),
    state.status !== "running" && state.result && result(state.result, state),
    warnings(state.warnings),
  );
}
