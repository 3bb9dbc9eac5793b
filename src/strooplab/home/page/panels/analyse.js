// Analyse: from dropped files or saved sessions, through questions, to the report and the exports.

import {
  button, card, download, detail, fold, form, group, heading, link, note, para, row, rowButton,
  submit, table, textField, tick, titledFold, warnings,
} from "../controls.js";
import { el, focusNext } from "../drawing.js";
import { dropZone, upload } from "../dropping.js";
import { begin, forget, isRunning, job, jobBox, startJob } from "../jobs.js";
import { ask, attempt, faultAt, home } from "../server.js";
import { language, t, when } from "../texts.js";
import { choices, choicesForm, NO_CHOICES } from "./analysis_choices.js";
import { diaryLinks, tally, whereTo, whose } from "./collecting.js";
import { previewView } from "./file_preview.js";
import { questionView } from "./question.js";
import { sessionsLink } from "./sessions.js";
import { sourceName } from "./source_names.js";
import { classOfResults, taskTitle } from "./teach.js";

const EXPORTS = ["xlsx", "wide", "r", "bids"];
let sources = [];
let reports = [];
const pasted = { codes: "" };
let offered = {}; // by the latest analysis that succeeded, so that a refused choice can be mended

export async function load() {
  ({ sources, reports } = await ask("analyse/sources"));
}

// There is a new report, and results that were collected have a folder now.
export const ended = (lane) => lane === "analyse" && load();

// What the latest analysis was asked for. The server keeps it, so it outlasts a reload.
function asked() {
  const sent = { ...job("analyse").about };
  for (const key of ["to", "report", "folder"]) delete sent[key];
  return sent;
}

function start(form) {
  focusNext("job:analyse");
  return startJob("analyse/start", { ...form, language: language() });
}

function again(changes) {
  focusNext("job:analyse");
  begin("analyse", "analyse/start", { ...asked(), ...choices(), language: language(), ...changes });
}

export async function analyseSource(source) {
  focusNext("job:analyse");
  await begin("analyse", "analyse/start", { source, language: language() });
  location.hash = "#analyse";
}

async function take(files) {
  const tops = [...new Set(files.map(([name]) => name.split("/")[0]))];
  const label = tops.length > 1 ? t("analyse.files", { count: files.length }) : tops[0];
  await start({ source: `drop:${await upload("trials", files)}`, label });
}

const answer = (option, text) => again({ answers: [...asked().answers, option], said: [...asked().said, text.slice(0, 300)] });

function questioned({ question, preview }, id) {
  const waive = () => again({ waived: [...asked().waived, question.kind] });
  return [questionView(question, answer, waive), preview && previewView(preview, id, answer)];
}

function answersSoFar() {
  const { answers, said, waived } = asked();
  const undo = () => again({ answers: answers.slice(0, -1), said: said.slice(0, -1), waived: [] });
  return (
    said.length + waived.length > 0 &&
    el("div", { class: "done" }, el("b", {}, t("analyse.answers")), el("ul", {}, [...said, ...waived.map(() => t("choice.leave"))].map((text) => el("li", {}, text))), row(button("analyse.undo", waived.length ? () => again({ waived: [] }) : undo, { class: "quiet" })))
  );
}

function resultCard({ variant, words }) {
  const { title, name, figure, interval, details } = words[language()];
  return el("div", { class: "pick" }, el("b", {}, title ?? taskTitle(variant)), el("small", {}, name), el("p", { class: "figure" }, figure), para(interval), note(details.join(" · ")));
}

function choosing() {
  const takeSheet = async (files) => start({ ...asked(), ...choices(), people: await upload("people", files) });
  return choicesForm(offered, () => again({}), takeSheet);
}

function leaveOutFlagged() {
  const { exclude_flagged } = asked();
  return tick(t("analyse.exclude_flagged"), { exclude_flagged }, "exclude_flagged", { changed: () => again({ exclude_flagged: !exclude_flagged }) });
}

function exports() {
  const kinds = [...(/^(class|collected):/.test(asked().source) ? ["class"] : []), ...EXPORTS];
  const make = (to) => begin("export", "analyse/export", { analysis: { ...asked(), ...choices() }, to });
  return [
    group(t("analyse.exports"), row(kinds.map((to) => button(`export.${to}`, () => make(to))))),
    jobBox("export", (made) => row(download(made.link, made.name))),
  ];
}

function analysed(found, { id }) {
  const collectInto = (into) => again({ into });
  if (found.where) return whereTo(found.where, id, sourceName, collectInto);
  if (found.whose) return whose(found.whose, id, collectInto);
  if (found.diaries) return diaryLinks(found.diaries);
  if (found.question) return questioned(found, id);
  offered = { source: asked().source, factors: found.factors, codes: found.codes, labels: found.labels, hasPlan: Boolean(found.plan) };
  return [
    found.simulated && el("p", { class: "simulated" }, t("page.simulated")),
    para(`${t("study.people", { count: found.participants })} · ${t("analyse.trials", { count: found.trials })}`),
    warnings(found.unlike),
    found.finding && el("div", {}, el("h3", {}, found.finding[0]), para(found.finding[1])),
    [found.cards, found.differences].map((cards) => cards.length > 0 && el("div", { class: "picks" }, cards.map(resultCard))),
    found.robustness.map((line) => para(line)),
    found.plan && para(found.plan),
    warnings(found.warnings),
    found.flagged && leaveOutFlagged(),
    row(link("analyse.report", found.link), !asked().source.startsWith("drop:") && sessionsLink(asked().source)),
    found.notes.length > 0 && fold("analyse.notes", found.notes.map(detail)),
    found.preview && fold("analyse.columns", previewView(found.preview, id, answer)),
    choosing(),
    exports(),
  ];
}

function current() {
  const sent = asked();
  const { source, label } = sent;
  const [, kind, name] = source.match(/^(\w+):(.*)/);
  const { status, collected } = job("analyse");
  const hasDesign = sent.people || Object.entries(NO_CHOICES).some(([name, usual]) => String(sent[name]) !== String(usual));
  const plainly = () => again({ ...NO_CHOICES, people: null });
  return el(
    "section",
    { class: "card" },
    el("h2", {}, kind === "drop" ? label : sourceName({ kind, name })),
    collected && tally(collected),
    kind === "collected" && status === "done" && row(button("collect.make_class", () => classOfResults(name), { disabled: isRunning("class") })),
    jobBox("analyse", analysed),
    status === "failed" && hasDesign && [offered.source === source && choosing(), row(button("analyse.plainly", plainly))],
    status === "cancelled" && row(button("analyse.again", () => again({}))),
    !isRunning("analyse") && [answersSoFar(), row(button("analyse.close", () => forget("analyse"), { class: "quiet" }))],
  );
}

const paste = () =>
  fold(
    "collect.paste",
    form(
      () => attempt("trials", () => take([["pasted.txt", new Blob([pasted.codes])]])),
      textField(t("collect.codes"), pasted, "codes", { lines: 4, maxLength: 20_000_000, required: true }),
      row(submit("collect.take", { class: "" })),
    ),
  );

function saved() {
  const line = (source) => [
    sourceName(source),
    t(`source.${source.kind}`),
    when(source.changed),
    row(rowButton("analyse.title", source.name, () => analyseSource(source.key)), sessionsLink(source.key, source.name)),
  ];
  return card("analyse.saved", table([t("page.name"), t("analyse.kind"), t("page.last_used"), ""], sources.map(line), "stacks"));
}

function earlier() {
  const save = ({ name, link: href }) => el("a", { href: `${href}?save`, download: name, key: href }, name);
  const line = ({ name, made, link: href, files }) => [
    el("a", { href, target: "_blank", key: href }, name),
    when(made),
    titledFold(`files:${href}`, t("analyse.report_files"), row(files.map(save))),
  ];
  return card("analyse.earlier", table([t("page.name"), t("analyse.made"), ""], reports.map(line), "stacks reports"));
}

export const view = () => [
  heading(t("analyse.title"), t("analyse.lead")),
  job("analyse") ? current() : faultAt("analyse"),
  card("analyse.new", dropZone("trials", t("analyse.drop"), take), note(t("analyse.limits", home.limits)), paste()),
  sources.length > 0 && saved(),
  reports.length > 0 && earlier(),
];
