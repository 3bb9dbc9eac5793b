// A person's past days: their tags, leaving one out, the history's page and the table of days.

import {
  button, card, download, detail, form, link, listOf, note, row, rowButton, submit, table, textField,
} from "../controls.js";
import { el, focusNext, redraw } from "../drawing.js";
import { fileButton, upload } from "../dropping.js";
import { begin, jobBox, lookAtJobs, startJob } from "../jobs.js";
import { ask, attempt, faultAt } from "../server.js";
import { language, number, t, when } from "../texts.js";
import { sessionsLink } from "./sessions.js";
import { taskTitle } from "./teach.js";

const FIRST_DAYS = 10;
const state = { shown: FIRST_DAYS, editing: null, tags: "" };

export function score({ value, measure }) {
  if (value === null) return "–";
  return { rt: `${number(value)} ms`, score: `${t("track.score")} ${number(value)}`, speed: `${number(value, 2)} /s` }[measure];
}

export const verdict = (day) => t(day.left_out ? `left_out.${day.left_out}` : `track.${day.verdict}`);

const tagText = (tags) =>
  Object.entries(tags).map(([name, value]) => (value === true ? name : `${name}=${value}`)).join(", ");

function dayRow(day, reload) {
  const date = when(day.start);
  const own = (key) => ({ key: `${key}:${day.file}` });
  const edit = (file) => {
    Object.assign(state, { editing: file, tags: tagText(day.tags) });
    focusNext(file ? "day-tags" : own("edit").key);
    redraw();
  };
  const change = (changes) =>
    attempt(day.file, async () => {
      await ask("track/change-day", { file: day.file, ...changes });
      await Promise.all([reload(), lookAtJobs()]);
      if (changes.tags) edit(null);
    });
  const onkeydown = (event) => {
    if (event.key === "Escape") edit(null);
  };
  const editor = () =>
    form(
      () => change({ tags: listOf(state.tags) }),
      textField(t("daily.tags"), state, "tags", { key: "day-tags", maxLength: 1200, onkeydown }),
      row(submit("daily.save"), button("job.cancel", () => edit(null))),
    );
  const out = day.left_out === "discarded";
  return [
    date,
    [score(day), el("p", { class: "note" }, day.measure === "speed" ? "PVT" : taskTitle(day.variant))],
    el("span", { class: day.left_out ? "note" : "" }, verdict(day)),
    [state.editing === day.file ? editor() : tagText(day.tags), faultAt(day.file)],
    row(
      rowButton("daily.edit", date, () => edit(day.file), own("edit")),
      (out || !day.left_out) && rowButton(out ? "daily.restore" : "daily.leave_out", date, () => change({ left_out: !out }), own("out")),
    ),
  ];
}

// The server keeps a wearable's table once it has joined it.
function history({ name, table: joined }, reload) {
  const make = (asked) => {
    focusNext("job:history");
    begin("history", "track/history", { name, language: language(), ...asked });
  };
  const take = async (files) => startJob("track/history", { name, language: language(), join: await upload("wearable", files) });
  const remove = () =>
    attempt("wearable", async () => {
      await ask("track/remove-table", { name });
      await Promise.all([reload(), lookAtJobs()]);
    });
  const made = (found, { about }) => {
    if (found.link) return row(about.table ? download(found.link, found.name) : link("daily.open_history", found.link));
    const answer = (order) => button(`daily.${order}`, () => make({ ...about, date_order: order }));
    return [el("h3", {}, t("daily.date_order")), detail(found.cause), row(found.orders.map(answer))];
  };
  return card(
    "daily.history",
    note(t("daily.history_text")),
    row(button("daily.make_history", () => make({})), button("daily.export", () => make({ table: true })), fileButton("wearable", "daily.join", take)),
    joined && row(el("p", { class: "done" }, t("daily.joined", { name: joined })), button("page.remove", remove, { class: "quiet" })),
    faultAt("wearable"),
    jobBox("history", made, { mine: (about) => about.name === name }),
  );
}

export function diaryView(person, reload) {
  const { name, days } = person;
  const titles = ["date", "result", "verdict", "tags_column"].map((key) => t(`daily.${key}`));
  const more = () => {
    state.shown *= 4;
    redraw();
  };
  return [
    history(person, reload),
    card(
      "daily.diary",
      days.some((day) => day.simulated) && el("p", { class: "simulated" }, t("page.simulated")),
      table([...titles, ""], days.slice(0, state.shown).map((day) => dayRow(day, reload)), "stacks"),
      row(days.length > state.shown && button("daily.earlier", more), sessionsLink(`diary:${name}`)),
      note(t("daily.diary_text")),
    ),
  ];
}
