// The teacher's page: who has joined, how far they are and, once revealed, the result.

import { showFaults } from "../web/painter.js";
import { openCamera } from "./camera.js";
import { $, add, copy, onClick, write } from "./elements.js";
import { articles, besideOthers } from "./findings.js";
import { sleep } from "../web/clocks.js";

const POLL_MS = 200;
const HELP_AFTER_MS = 45_000;
const MANY = 36;

const items = new Map();
// `task` is the one whose runs are listed, from 1.
const shown = { address: "", joins: "", findings: "", helped: false, asked: 0, problem: "", tasks: "", task: 1 };
let state = null;

/** The server's reply, or null if there is none or it refuses. */
async function request(path, body, patience = 10_000) {
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), patience);
  try {
    const change = body ? { method: "PUT", body: JSON.stringify(body) } : {};
    const reply = await fetch(`/teacher/${path}`, { ...change, signal: timeout.signal });
    // Another class on the same port does not know this page's secret.
    $("lost").hidden = reply.status !== 403;
    const isRefused = [409, 507].includes(reply.status);
    if (body || isRefused) shown.problem = isRefused ? await reply.text() : "";
    return reply.ok ? await reply.json() : null;
  } catch {
    $("lost").hidden = false;
    return null;
  } finally {
    clearTimeout(timer);
  }
}

async function ask(path, body) {
  const number = ++shown.asked;
  const next = await request(path, body);
  // An older reply must not undo what a click has just changed.
  if (next && number === shown.asked) state = next;
  if (state) render();
}

function render() {
  const revealed = state.results !== null;
  write($("count"), state.count);
  write($("reveal"), $("reveal").dataset[revealed ? "hide" : "reveal"]);
  write($("door"), $("door").dataset[state.closed ? "open" : "close"]);
  write($("problem"), state.problem || shown.problem);
  $("problem").hidden = !$("problem").textContent;
  $("download").hidden = !state.pupils.some(({ runs }) => runs.some((run) => run.trials && !run.dropped));
  $("compare").hidden = !state.results?.length;
  $("worksheet").hidden = !$("download").hidden; // the pack holds it
  document.body.classList.toggle("revealed", revealed);
  document.body.classList.toggle("closed", state.closed);
  // Phones that took a published page cannot reach the address.
  document.body.classList.toggle("collecting", state.collecting);
  renderJoining();
  renderTasks();
  renderPupils();
  renderResults();
}

function renderJoining() {
  const { joins, pupils } = state;
  if (!joins.includes(shown.address)) showAddress(joins[0]);
  if (joins.join() !== shown.joins) {
    shown.joins = joins.join();
    $("others").hidden = joins.length < 2;
    $("others").lastElementChild.replaceChildren(...joins.map(addressButton));
  }
  const alone = /^http:\/\/(127\.|\[::1\])/.test(joins[0]);
  $("alone").hidden = !alone;
  const needed = !pupils.length && (alone || performance.now() > HELP_AFTER_MS);
  if (needed !== shown.helped) $("help").open = shown.helped = needed;
}

function addressButton(url) {
  const button = Object.assign(document.createElement("button"), { textContent: new URL(url).hostname });
  button.addEventListener("click", () => showAddress(url));
  return button;
}

async function showAddress(url) {
  shown.address = url;
  try {
    const { image } = await (await fetch(`/teacher/qr?${new URLSearchParams({ url })}`)).json();
    $("qr").src = image;
    write($("address"), url);
  } catch {
    shown.address = ""; // the next poll tries again
  }
}

function renderTasks() {
  const { tasks } = state;
  if (tasks.join() !== shown.tasks) {
    Object.assign(shown, { tasks: tasks.join(), task: tasks.length });
    write($("task"), tasks[tasks.length - 1]);
    $("tasks").hidden = tasks.length < 2;
    $("tasks").replaceChildren();
    tasks.forEach((textContent, i) => {
      add($("tasks"), "button", { textContent }).addEventListener("click", () => {
        shown.task = i + 1;
        render();
      });
    });
  }
  [...$("tasks").children].forEach((tab, i) => tab.setAttribute("aria-pressed", i + 1 === shown.task));
}

function renderPupils() {
  $("nobody").hidden = state.pupils.length > 0 || state.results !== null;
  $("pupils").classList.toggle("many", state.pupils.length > MANY);
  const present = new Set(state.pupils.map(({ name }) => name));
  for (const [name, { item }] of items) {
    if (present.has(name)) continue;
    item.remove();
    items.delete(name);
  }
  for (const { name, device, runs } of state.pupils) {
    if (!items.has(name)) items.set(name, { item: newItem(name), last: "" });
    const entry = items.get(name);
    const run = runs.find(({ task }) => task === shown.task);
    const seen = JSON.stringify([run, device]);
    if (entry.last !== seen) renderRun(entry.item, name, run, device);
    entry.last = seen;
  }
}

/** A pupil who has not begun the listed task has no `run`. */
function renderRun(item, name, run, device) {
  const part = (selector) => item.querySelector(selector);
  const { finished = false, dropped = false, doubtful = false, group = "", progress = 0 } = run ?? {};
  for (const [kind, is] of Object.entries({ finished, dropped, absent: !run })) item.classList.toggle(kind, is);
  part(".doubt").hidden = !doubtful;
  part("progress").value = progress;
  write(part(".group"), group);
  showFaults(part(".device"), device);
  const button = part("button");
  write(button, dropped ? "↺" : "×");
  button.title = button.dataset[dropped ? "restore" : "drop"];
  button.setAttribute("aria-label", `${button.title}: ${name}`);
}

function newItem(name) {
  const item = $("pupils").appendChild(copy("pupil"));
  write(item.querySelector("b"), name);
  onClick(item.querySelector("button"), () => {
    ask("drop", { name, task: shown.task, dropped: !item.classList.contains("dropped") });
  });
  return item;
}

function renderResults() {
  const [findings, comparisons] = [state.results ?? [], state.comparisons ?? []];
  $("results").hidden = state.results === null;
  $("calculating").hidden = findings.length > 0 || !state.behind;
  $("too-few").hidden = findings.length > 0 || state.behind;
  write($("notes"), (state.notes ?? []).join(" "));
  const seen = JSON.stringify([findings, comparisons]);
  if (seen !== shown.findings) $("findings").replaceChildren(...articles(findings, comparisons));
  shown.findings = seen;
}

async function chooseTask() {
  const [offer, dialog] = [await request("choices"), $("choices")];
  if (!offer || dialog.open) return;
  write(dialog.querySelector(".note"), offer.note);
  for (const section of dialog.querySelectorAll("section")) {
    const own = offer.choices.filter(({ kind }) => kind === section.dataset.kind);
    section.hidden = !own.length;
    section.lastElementChild.replaceChildren();
    for (const { label, choice } of own) {
      onClick(add(section.lastElementChild, "button", { textContent: label }), () => {
        dialog.close();
        ask("next", { choice, task: offer.task });
      });
    }
  }
  dialog.showModal();
}

async function compare() {
  const show = (figures, isBusy) => {
    $("beside").replaceChildren(...figures.map(besideOthers));
    $("comparing").hidden = !isBusy;
    $("incomparable").hidden = isBusy || figures.length > 0;
  };
  show([], true);
  $("others-results").showModal();
  const reply = await request("compare", null, 120_000);
  if (reply) show(reply.figures, false);
  else $("others-results").close();
}

async function download() {
  const button = $("download");
  button.disabled = true;
  write(button, button.dataset.busy);
  try {
    const reply = await fetch("/teacher/download");
    shown.problem = reply.ok ? "" : await reply.text();
    if (reply.ok) {
      const [, name] = reply.headers.get("Content-Disposition").split('"');
      const href = URL.createObjectURL(await reply.blob());
      Object.assign(document.createElement("a"), { href, download: name }).click();
    }
  } catch {
    $("lost").hidden = false;
  }
  button.disabled = false;
  write(button, button.dataset.ready);
}

async function main() {
  // The whole class can see the address bar. A cookie holds the secret from here on.
  history.replaceState(null, "", location.pathname);
  onClick($("reveal"), () => ask("switch", { revealed: !state?.results }));
  onClick($("door"), () => ask("switch", { closed: !state?.closed }));
  onClick($("next"), chooseTask);
  for (const button of document.querySelectorAll("#scan, #collect button")) onClick(button, openCamera);
  onClick($("compare"), compare);
  onClick($("download"), download);
  for (;;) {
    await ask("state");
    await sleep(POLL_MS);
  }
}

main();
