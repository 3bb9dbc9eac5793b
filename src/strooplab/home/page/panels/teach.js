// Teach: tick the tasks and start the class.

import {
  button, card, confirmed, fold, form, good, group, heading, languageOptions, link, note, para, row,
  rowButton, select, submit, table, textField, tick, tickAmong,
} from "../controls.js";
import { el, focusNext } from "../drawing.js";
import { begin, cancel, isRunning, job, jobBox, progress } from "../jobs.js";
import { ask, home } from "../server.js";
import { language, languageName, languages, t, when } from "../texts.js";
import { analyseSource } from "./analyse.js";
import { publishing } from "./online.js";
import { ownExperiment } from "./own_experiment.js";
import { sessionsLink } from "./sessions.js";
import { givenName } from "./source_names.js";

const LENGTHS = [24, 48, 96, 144];
const MOST_AT_HOME = 4;
const USUAL = ["stroop", "confusion", "meschugge-2009"];
const state = { ticked: ["task/stroop"], language: null, trials: null, groups: false, colour_blind: false, name: "" };
const homework = { tasks: ["task/stroop"], groups: false, language: null, trials: null, colour_blind: false, note: "" };
let offer;

export async function load() {
  offer = await ask("teach/overview");
}

// A new page joins the list.
export const ended = (lane) => lane === "homework" && load();

export async function classOfResults(name) {
  focusNext("teach.projector");
  await begin("analyse", "teach/start-for-results", { name });
  if (isRunning("class")) location.hash = "#teach";
}

export const taskTitle = (name) => home.titles[language()][name] ?? name;

// Each by its id: what the server is told, and what the teacher reads.
function choices() {
  const tasks = offer.tasks.map((name) => [`task/${name}`, { task: { name }, title: taskTitle(name), hint: t(`about.${name}`) }]);
  const foreign = languages().map((words) => [
    `words/${words}`,
    { task: { name: "stroop", words }, title: `${taskTitle("stroop")} (${languageName(words)})`, hint: t("teach.foreign") },
  ]);
  const own = offer.own.map((name) => [`own/${name}`, { task: { name, own: true }, title: offer.titles[name] ?? name, hint: t("study.own_one") }]);
  return new Map([...tasks, ...foreign, ...own]);
}

const classLanguage = (of = state) => of.language ?? language();

function languageAndLength(of) {
  const shown = { language: classLanguage(of) };
  const lengths = [[null, t("teach.usual_length")], ...LENGTHS.map((count) => [count, t("teach.trials", { count })])];
  return [
    select(t(of === state ? "teach.language" : "online.language"), shown, "language", languageOptions(), () => (of.language = shown.language)),
    select(t(of === state ? "teach.length" : "online.length"), of, "trials", lengths),
  ];
}

function homeworkForm() {
  const all = choices();
  const options = [...all].map(([id, { title }]) => [id, title]);
  const chosen = (homework.tasks = homework.tasks.filter((id) => all.has(id)));
  const further = (place) => select(t("online.further", { number: place + 1 }), homework.tasks, place, [["", "–"], ...options]);
  const fields = [
    row(select(t("daily.task"), homework.tasks, 0, options), chosen.slice(0, MOST_AT_HOME - 1).map((_, place) => further(place + 1))),
    chosen.length > 1 && tick(t("online.groups"), homework, "groups"),
    row(languageAndLength(homework)),
    tick(t("teach.colour_blind"), homework, "colour_blind"),
    textField(t("online.note"), homework, "note", { maxLength: 2000 }),
  ];
  const sent = () => ({
    ...homework,
    tasks: chosen.map((id) => all.get(id).task),
    groups: homework.groups && chosen.length > 1,
    language: classLanguage(homework),
  });
  return publishing("homework", "homework", fields, sent);
}

function pages() {
  const collect = (page) => (focusNext("teach.projector"), begin("class", "teach/start-for-page", { page, name: state.name }));
  const line = ({ key, name, made, link: href }) => [
    offer.titles[name] ?? taskTitle(name),
    when(made),
    row(
      rowButton("teach.collect", key, () => collect(key), { disabled: isRunning("class") }),
      el("a", { class: "button quiet", href: `${href}?save`, download: "index.html", key: `save:${key}` }, t("teach.save_page")),
    ),
  ];
  return card("teach.pages", note(t("teach.pages_text")), table([t("daily.task"), t("analyse.made"), ""], offer.pages.map(line), "stacks"));
}

const guideLink = () => link("teach.guide", `guide?language=${encodeURIComponent(classLanguage())}`, { class: "button" });

function lessonForm() {
  const all = choices();
  const ticked = state.ticked.filter((id) => all.has(id)).map((id) => all.get(id));
  const chosen = state.groups && ticked.length === 1 ? [...ticked, ...ticked] : ticked;
  const box = (id) => tickAmong(all.get(id).title, state, "ticked", id, all.get(id).hint);
  const first = [...USUAL.map((name) => `task/${name}`), ...offer.own.map((name) => `own/${name}`)];
  const start = () => {
    focusNext("teach.projector");
    const { groups, trials, colour_blind, name } = state;
    begin("class", "teach/start", { tasks: chosen.map((each) => each.task), groups, language: classLanguage(), trials, colour_blind, name });
  };
  return form(
    start,
    group(t("teach.tasks"), el("div", { class: "picks" }, first.map(box))),
    fold("teach.more", el("div", { class: "picks" }, [...all.keys()].filter((id) => !first.includes(id)).map(box))),
    row(languageAndLength(state), textField(t("teach.name"), state, "name", { maxLength: 40, placeholder: "7b" })),
    tick(t("teach.colour_blind"), state, "colour_blind"),
    tick(t("teach.groups"), state, "groups", { hint: t("teach.groups_hint") }),
    chosen.length > 1 && good(chosen.map((each) => each.title).join(state.groups ? " | " : " → ")),
    chosen.length === 0 && note(t("teach.none")),
    row(submit("teach.start", { disabled: chosen.length === 0 }), guideLink()),
  );
}

async function useOwn(name) {
  await load();
  state.ticked = [`own/${name}`];
  homework.tasks = [...state.ticked];
  state.groups = homework.groups = false;
  if (!isRunning("class")) focusNext("teach.start");
}

async function end() {
  if (await confirmed(t("teach.end"), t("teach.end_text"), "teach.end")) cancel("class");
}

function openClass(lane) {
  const { join, projector, stopping, alone, about, has_trials, for_page } = job(lane);
  if (!projector || stopping) return progress(lane);
  const joining = [para(t("teach.open_text")), el("p", { class: "address" }, join), alone && el("p", { class: "warning" }, t("teach.alone"))];
  return [
    for_page ? para(t("teach.scan_text")) : joining,
    row(
      link("teach.projector", projector),
      button("teach.results", () => report(about.name), { disabled: !has_trials }),
      sessionsLink(`class:${about.name}`),
      button("teach.end", end),
    ),
  ];
}

const report = (name) => analyseSource(`class:${name}`);

const closed = ({ trials }, { about }) => [
  good(t("teach.saved", { count: trials })),
  trials > 0 && row(button("teach.results", () => report(about.name))),
];

function earlier() {
  // The list was loaded before the open class had any trials.
  const isFilling = (name) => job("class")?.has_trials && job("class").about.name === name;
  const line = ({ name, changed, has_trials }) => [
    givenName(name) || t("source.class"),
    when(changed),
    row(
      rowButton("teach.go_on", name, () => (focusNext("teach.projector"), begin("class", "teach/go-on", { name })), { disabled: isRunning("class") }),
      rowButton("teach.results", name, () => report(name), { disabled: !has_trials && !isFilling(name) }),
      sessionsLink(`class:${name}`, name),
    ),
  ];
  const classes = table([t("source.class"), t("page.last_used"), ""], offer.classes.map(line), "stacks");
  return card("teach.earlier", classes);
}

export function view() {
  const box = jobBox("class", closed, { running: openClass });
  return [
    heading(t("teach.title"), t("teach.lead")),
    isRunning("class") ? card("teach.open", box) : card("teach.new", lessonForm(), box),
    ownExperiment(classLanguage, useOwn),
    homeworkForm(),
    offer.pages.length > 0 && pages(),
    offer.classes.length > 0 && earlier(),
  ];
}
