// The sessions of a study, a class, a collection or a diary: set one aside, restore or correct it,
// or withdraw its person.

import { button, card, form, heading, note, row, rowButton, select, submit, table, textField, tick, warnings } from "../controls.js";
import { el, focusNext, redraw } from "../drawing.js";
import { lookAtJobs } from "../jobs.js";
import { ask, attempt, faultAt } from "../server.js";
import { language, t, when } from "../texts.js";
import { sourceName } from "./source_names.js";
import { withdraw } from "./withdrawing.js";

const FIRST_ROWS = 100;
let list = { source: "", sessions: [] };
let edit = {}; // the open form: its `file`, its `action` and its fields
let shown = FIRST_ROWS;

const addressOf = (source) => `#sessions/${encodeURIComponent(source)}`;

export const sessionsLink = (source, whose = "") =>
  el("a", { class: whose ? "button quiet" : "button", key: `sessions:${source}`, href: addressOf(source), ...(whose && { "aria-label": `${t("sessions.title")}: ${whose}` }) }, t("sessions.title"));

export async function load(source) {
  if (source !== list.source) [edit, shown] = [{}, FIRST_ROWS];
  list = { source, ...(await ask("sessions/list", { source })) };
}

const reload = () => Promise.all([load(list.source), lookAtJobs()]);

const change = (action, file, fields = {}) =>
  attempt(file, async () => {
    await ask(`sessions/${action}`, { source: list.source, file, ...fields });
    edit = {};
    focusNext(`correct:${file}`);
    await reload();
    // A diary whose last test has moved is gone, so the page follows the tests.
    const moved = fields.participant?.trim();
    if (moved && list.source.startsWith("diary:") && list.sessions.length === 0) location.replace(addressOf(`diary:${moved}`));
  });

function open(session, action) {
  edit = action ? { action, file: session.file, reason: "", participant: session.participant, group: session.group, whole_device: false } : {};
  focusNext(action ? "session-field" : `correct:${session.file}`);
  redraw();
}

function editor(session) {
  const { file, groups } = session;
  const first = { key: "session-field", required: true };
  const buttons = (key) => row(submit(key), button("job.cancel", () => open(session, null)));
  if (edit.action === "set-aside") {
    return form(() => change("set-aside", file, { reason: edit.reason }), textField(t("sessions.reason"), edit, "reason", first), buttons("sessions.set_aside"));
  }
  const differing = (name) => (edit[name] === session[name] ? null : edit[name]);
  return form(
    () => change("correct", file, { participant: differing("participant"), group: differing("group"), whole_device: edit.whole_device }),
    textField(t("sessions.person"), edit, "participant", { ...first, maxLength: 64 }),
    groups.length > 0 && select(t("study.group"), edit, "group", groups.map((name) => [name, name])),
    session.from_phone && tick(t("sessions.whole_device"), edit, "whole_device"),
    buttons("daily.save"),
  );
}

function status({ standing, reason, nth, finished, simulated, participant, recorded_as, own_tasks }) {
  const counts = standing === "counts";
  return [
    el("span", { class: counts ? "" : "fair" }, counts ? t(nth ? "sessions.nth" : "sessions.counts", { nth }) : t(`sessions.is_${standing}`, { reason })),
    !finished && standing !== "false_start" && note(t("sessions.unfinished")),
    participant !== recorded_as && note(t("sessions.recorded_as", { code: recorded_as })),
    own_tasks.length > 0 && note(t("sessions.own_task", { names: own_tasks.join(", ") })),
    simulated && note(t("sessions.simulated")),
  ];
}

function actions(session) {
  const { file, participant, standing, study } = session;
  const own = (key, action, look = "quiet") => rowButton(key, `${participant}, ${session.began ? when(session.began) : file}`, action, { class: look, key: `${key.split(".")[1]}:${file}` });
  return row(
    standing === "counts" && own("sessions.set_aside", () => open(session, "set-aside")),
    !["counts", "withdrawn"].includes(standing) && own("daily.restore", () => change("restore", file)),
    participant && standing !== "withdrawn" && own("sessions.correct", () => open(session, "correct")),
    participant && own("study.withdraw", () => withdraw({ source: list.source, participant, study }, reload), "quiet poor"),
  );
}

export function view() {
  const [, kind, name] = list.source.match(/^(\w+):(.*)/);
  const sessions = kind === "diary" ? [...list.sessions].reverse() : list.sessions;
  const title = ({ tasks, study }) => tasks.map((name) => list.titles[language()][name]).join(", ") || study;
  const hasStudies = new Set(sessions.map(title)).size > 1;
  const line = (session) => [
    [session.players.join(", ") || session.participant, session.group && note(session.group)],
    [session.began ? when(session.began) : session.file, hasStudies && note(title(session))],
    status(session),
    [edit.file === session.file ? editor(session) : actions(session), faultAt(session.file)],
  ];
  const more = () => {
    shown *= 4;
    redraw();
  };
  const back = { class: "#teach", study: `#study/${encodeURIComponent(name)}`, diary: `#track/${encodeURIComponent(name)}` }[kind] ?? "#analyse";
  return [
    el("a", { href: back, key: "back" }, `← ${t("page.back")}`),
    heading(sourceName({ kind, name }), t("sessions.lead")),
    card(
      "sessions.title",
      faultAt("withdraw"),
      warnings(list.warnings),
      sessions.length ? table([t("sessions.person"), t("sessions.began"), t("study.status"), ""], sessions.slice(0, shown).map(line), "stacks") : note(t("sessions.none")),
      sessions.length > shown && row(button("sessions.more", more)),
    ),
  ];
}
