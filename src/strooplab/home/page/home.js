// The frame of the start page. Each panel has `load`, `view`, and `ended` for a job that has ended.

import { button, confirmed, heading, languageOptions, menu, note } from "./controls.js";
import { drawWith, el, focusNext, redraw } from "./drawing.js";
import { lookAtJobs, runningOf, whenEnded } from "./jobs.js";
import * as analyse from "./panels/analyse.js";
import * as play from "./panels/play.js";
import * as sessions from "./panels/sessions.js";
import * as settings from "./panels/settings.js";
import * as start from "./panels/start.js";
import * as study from "./panels/study.js";
import * as teach from "./panels/teach.js";
import * as track from "./panels/track.js";
import { ask, attempt, clearFaults, Fault, faultAt, faultBox, home } from "./server.js";
import { language, locale, t, useTexts } from "./texts.js";

const PANELS = { start, teach, study, analyse, track, play, sessions, settings };
const state = { panel: "start", detail: "", loaded: false, lost: false, quit: false, visits: 0 };

async function load() {
  const visit = ++state.visits;
  await attempt(`load:${visit}`, async () => {
    await PANELS[state.panel].load?.(state.detail);
    state.loaded ||= visit === state.visits;
  });
}

async function follow(event) {
  const [, panel, detail] = location.hash.match(/^#?([^/]*)\/?(.*)/);
  Object.assign(state, { panel: Object.keys(PANELS).includes(panel) ? panel : "start", loaded: false });
  state.detail = new URLSearchParams(`name=${detail}`).get("name");
  clearFaults();
  if (event) {
    focusNext("heading");
    window.scrollTo(0, 0);
  }
  redraw();
  await load();
}

function changeLanguage(code) {
  useTexts(home.texts, [code]);
  home.settings.language = code;
  focusNext(`language:${t("page.language")}`); // its key has changed with its label
  redraw();
  settings.remember();
  attempt("language", lookAtJobs); // the server words their messages anew
}

async function quit() {
  const busy = runningOf("window").length + runningOf("class").length > 0;
  if (busy && !(await confirmed(t("page.quit"), t("page.quit_text"), "page.quit"))) return;
  await attempt("quit", async () => {
    await ask("general/quit");
    state.quit = true;
  });
}

function top() {
  const place = (panel) =>
    el("a", { href: `#${panel}`, key: `nav:${panel}`, ...(panel === state.panel && { "aria-current": "page" }) }, t(`${panel}.title`));
  const chosen = { language: language() };
  return el(
    "div",
    {},
    el("a", { class: "brand", href: "#start", key: "brand" }, el("img", { src: "icon.svg", alt: "" }), "strooplab"),
    el("nav", {}, start.DOORS.map(place)),
    menu(t("page.language"), chosen, "language", languageOptions(), () => changeLanguage(chosen.language)),
  );
}

function view() {
  document.documentElement.lang = locale();
  document.title = state.panel === "start" ? "strooplab" : `${t(`${state.panel}.title`)} · strooplab`;
  if (state.quit) return el("main", {}, heading(t("page.ended"), t("page.ended_text")));
  const waiting = () => [heading(t(`${state.panel}.title`)), faultAt(`load:${state.visits}`) || note(t("job.running"))];
  return [
    el("header", {}, top()),
    el(
      "main",
      { key: "main", tabIndex: -1 },
      state.lost && faultBox({ key: "no_answer" }),
      state.loaded ? [PANELS[state.panel].view(), faultAt(`load:${state.visits}`)] : waiting(),
      faultAt("quit"),
    ),
    el("footer", {}, note(`strooplab ${home.version} · ${t("page.private")}`), el("a", { href: "#settings", key: "settings" }, t("settings.title")), button("page.quit", quit)),
  ];
}

// Seldom while a window is open, since its timing matters more than this page's.
async function watch() {
  while (!state.quit) {
    const busy = runningOf("work").length + runningOf("class").length > 0 && runningOf("window").length === 0;
    await new Promise((resolve) => setTimeout(resolve, busy ? 300 : 1000));
    let lost = false;
    try {
      await lookAtJobs();
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      lost = true;
    }
    if (lost !== state.lost) {
      state.lost = lost;
      redraw();
    }
  }
}

// A file that is dropped beside a zone would otherwise replace the page.
for (const name of ["dragover", "drop"]) window.addEventListener(name, (event) => event.preventDefault());
window.addEventListener("hashchange", follow);

async function open() {
  Object.assign(home, await ask("general/overview"));
  useTexts(home.texts, [home.settings.language, ...navigator.languages]);
  drawWith(view);
  await lookAtJobs();
  whenEnded(async (lane, job) => {
    if (job.kind !== "work") await load();
    await PANELS[state.panel].ended?.(lane, job);
  });
  await follow();
  watch();
}

open();
