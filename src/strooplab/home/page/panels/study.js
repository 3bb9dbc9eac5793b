// Run a study: the list of protocols, and one study's audit, machine check and participants.

import {
  button, card, detail, download, fold, form, good, heading, languageOptions, link, note,
  para, row, rowButton, select, submit, table, textField, warnings,
} from "../controls.js";
import { el, focusNext } from "../drawing.js";
import { begin, isRunning, job, jobBox, noWindow, progress, windowNote } from "../jobs.js";
import { ask, faultAt } from "../server.js";
import { has, language, t, when } from "../texts.js";
import { analyseSource } from "./analyse.js";
import { publishing } from "./online.js";
import { protocolDrop } from "./protocol_drop.js";
import { sessionsLink } from "./sessions.js";
import { withdraw } from "./withdrawing.js";

let studies = [];
let study = null;
const next = { study: "", language: null, group: null };
const expected = { plant: "" };
const online = { note: "", completion_url: "", id_parameter: "" };

export async function load(name) {
  const found = await (name ? ask("study/details", { study: name }) : ask("study/list"));
  study = name ? { ...found, key: name } : null;
  studies = found.studies ?? studies;
  if (next.study !== name) Object.assign(next, { study: name, language: null, group: null });
}

const address = (name) => `#study/${encodeURIComponent(name)}`;
const about = ({ name, title, own }) => (!own && has(`ready.${name}`) ? t(`ready.${name}`) : title);
const mine = (form) => form.study === study.key;

function list() {
  const pick = (each) =>
    el("a", { class: "pick", href: address(each.name), key: `study:${each.name}` }, el("b", {}, each.name), el("small", {}, about(each)), each.people > 0 && el("small", {}, t("study.people", { count: each.people })));
  const picks = (some) => some.length > 0 && el("div", { class: "picks" }, some.map(pick));
  const isYours = (each) => each.own || each.people > 0;
  return [
    heading(t("study.title"), t("study.lead")),
    card(
      "study.own",
      picks(studies.filter(isYours)),
      protocolDrop((name) => (location.hash = address(name))),
    ),
    card("study.ready", picks(studies.filter((each) => !isYours(each)))),
  ];
}

function audited({ passed, minutes, trials, effects, warnings: texts }) {
  const verdict = ({ confounds, built_in }) => [
    confounds.length + built_in.length === 0 && el("span", { class: "good" }, t("study.clean")),
    confounds.map((each) => [el("span", { class: "poor" }, t("study.confounded", { what: each.with })), detail(each.advice)]),
    built_in.map(detail),
  ];
  const findings = (some) => table([t("study.effect"), t("study.finding")], some.map((each) => [each.name, verdict(each)]));
  const confounded = effects.filter((each) => each.confounds.length > 0).map((each) => ({ ...each, built_in: [] }));
  return [
    el("p", { class: passed ? "good" : "poor" }, el("b", {}, t(passed ? "study.passed" : "study.not_passed"))),
    confounded.length > 0 && findings(confounded),
    warnings(texts),
    para(t("study.length", { trials, minutes })),
    effects.length > 0 && fold("study.details", findings(effects)),
  ];
}

function lastCheck({ checked, verdict, findings }) {
  const line = ({ name, value, grade, advice }) => [name, [detail(value), advice && note(advice)], el("span", { class: grade }, t(`grade.${grade}`))];
  return [
    el("p", { class: verdict }, el("b", {}, t(`grade.${verdict}_means`))),
    note(when(checked)),
    fold("study.measured", table([t("study.measure"), t("study.finding"), t("study.grade")], findings.map(line))),
  ];
}

const preparation = () =>
  el(
    "div",
    { class: "pair" },
    card(
      "study.audit",
      note(t("study.audit_text")),
      row(button("study.see_audit", () => begin("audit", "study/audit", { study: study.key }), { disabled: isRunning("audit") })),
      jobBox("audit", audited, { mine }),
    ),
    card(
      "study.machine",
      note(t("study.machine_text")),
      row(button("study.check", () => begin("check", "study/check", { study: study.key }), { disabled: noWindow() })),
      jobBox("check", () => null),
      study.check && !isRunning("check") && lastCheck(study.check),
    ),
  );

function preregistration() {
  const sent = () => ({ study: study.key, ...expected, language: language(), study_language: next.language ?? language() });
  const written = ({ link: page, file, summary, warnings: texts }) => [
    para(summary),
    warnings(texts),
    row(link("study.open_preregistration", page), download(file.link, file.name)),
  ];
  return card(
    "study.preregistration",
    note(t("study.preregistration_text")),
    form(
      () => begin("preregister", "study/preregister", sent()),
      row(
        textField(t("study.plant"), expected, "plant", { placeholder: "condition=incongruent:30" }),
        submit("study.preregister", { class: "", disabled: isRunning("preregister") }),
      ),
    ),
    jobBox("preregister", written, { mine }),
  );
}

function run(who) {
  focusNext("job:session");
  begin("session", "study/run", { study: study.key, ...who });
}

function sat({ ending, trials, failed_colour_check }, { began }) {
  const key = { declined: "declined", stopped: "stopped", failed: "stopped" }[ending] ?? "finished";
  return [
    good(began && key !== "declined" && el("b", {}, began.participant), t(`study.${key}`, { count: trials })),
    failed_colour_check && el("p", { class: "warning" }, t("study.colour_check")),
  ];
}

function newcomer() {
  const chosen = { language: next.language ?? language() };
  const groups = [[null, "–"], ...study.groups.map((name) => [name, name])];
  const start = () => {
    run({ language: chosen.language, group: next.group });
    next.group = null; // or the next person would get this one's group by an oversight
  };
  const underWay = (lane) => [job(lane).began && el("b", {}, job(lane).began.participant), progress(lane)];
  return [
    form(
      start,
      row(
        !study.language && select(t("study.language"), chosen, "language", languageOptions(), () => (next.language = chosen.language)),
        study.names_group && select(t("study.group"), next, "group", groups),
        submit("study.run_next", { disabled: noWindow() || (study.names_group && !next.group) }, { code: study.newcomer }),
      ),
    ),
    study.replaces && note(t("study.replaces")),
    jobBox("session", sat, { mine, running: underWay }),
  ];
}

function roll() {
  const disabled = noWindow();
  const hasGroups = study.groups.length > 0;
  const line = ({ code, group, last, finished, done, stopped, set_aside }) => [
    code,
    ...(hasGroups ? [group] : []),
    [
      el("span", { class: done ? "good" : "" }, done ? t("study.done") : t("study.some", { done: finished, due: study.sessions })),
      stopped && el("span", { class: "fair" }, ` · ${t("study.has_stopped")}`),
      set_aside > 0 && el("span", { class: "fair" }, ` · ${t("sessions.aside", { count: set_aside })}`),
    ],
    when(last),
    row(
      stopped && rowButton("study.resume", code, () => run({ resume: stopped }), { disabled }),
      rowButton("study.again", code, () => run({ participant: code }), { disabled }),
      rowButton("study.withdraw", code, () => withdraw({ source: `study:${study.key}`, participant: code }, () => load(study.key)), { class: "quiet poor" }),
    ),
  ];
  const titles = [t("study.code"), ...(hasGroups ? [t("study.group")] : []), t("study.status"), t("page.last_used"), ""];
  return [
    table(titles, study.people.map(line)),
    note(t("study.tally", { done: study.people.filter((each) => each.done).length, all: study.people.length })),
    row(button("study.analyse", () => analyseSource(`study:${study.key}`)), sessionsLink(`study:${study.key}`)),
  ];
}

function onlineForm() {
  const chosen = { language: next.language ?? language() };
  const fields = [
    !study.language && row(select(t("online.language"), chosen, "language", languageOptions(), () => (next.language = chosen.language))),
    textField(t("online.note"), online, "note", { maxLength: 2000 }),
    textField(t("online.completion"), online, "completion_url", { maxLength: 2000 }),
    textField(t("online.id_parameter"), online, "id_parameter"),
  ];
  return publishing("study", "online", fields, () => ({ ...online, ...chosen, study: study.key }), mine);
}

export function view() {
  if (!study) return list();
  return [
    el("a", { href: "#study", key: "all" }, `← ${t("study.all")}`),
    heading(study.name, about(study)),
    windowNote(),
    preparation(),
    preregistration(),
    card(
      "study.participants",
      newcomer(),
      study.balanced_after > 1 && note(t("study.balanced", { count: study.balanced_after })),
      study.people.length > 0 && roll(),
      faultAt("withdraw"),
      study.unreadable.length > 0 && el("p", { class: "warning" }, t("study.unreadable", { names: study.unreadable.join(", ") })),
    ),
    onlineForm(),
  ];
}
