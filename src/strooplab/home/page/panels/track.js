// Track: today's test and a self-experiment. The past days are in diary.js.

import {
  card, fold, form, good, heading, listOf, note, para, row, select, submit, textField, tick,
} from "../controls.js";
import { el, focusNext, redraw } from "../drawing.js";
import { begin, job, jobBox, noWindow, windowNote } from "../jobs.js";
import { ask, faultBox } from "../server.js";
import { language, number, t } from "../texts.js";
import { diaryView, score, verdict } from "./diary.js";
import { publishing } from "./online.js";
import { taskTitle } from "./teach.js";

const TODAY_ONLY = { variant: null, tags: "", experiment: "", end_experiment: false };
const state = { person: undefined, name: "", short: false, ...TODAY_ONLY }; // a new person is null
let offer;

let opened = "";
// A link to someone's diary holds each time that it is followed, but not when the list is loaded again.
addEventListener("hashchange", () => (opened = ""));

// The address may name the person to begin with.
export async function load(name) {
  if (name && name !== opened) state.person = opened = name;
  offer = await ask("track/overview");
  const latest = (person) => person.days[0]?.start ?? "";
  const names = [...offer.people].sort((a, b) => latest(b).localeCompare(latest(a))).map((each) => each.name);
  if (state.person !== null && !names.includes(state.person)) state.person = names[0];
}

export async function ended(lane, { about, result }) {
  if (lane === "history" && about.join) await load();
  if (lane === "track" && result?.ending === "finished") Object.assign(state, TODAY_ONLY, { person: about.name, name: "" });
}

const current = () => offer.people.find((each) => each.name === state.person);

function experimentNews({ tag, more_days, next_with, effect }) {
  if (more_days) {
    return good(el("b", {}, t(next_with ? "track.next_with" : "track.next_without", { tag })), t("track.more_days", { count: more_days }));
  }
  if (!effect) return null;
  return good(t(`track.answer_${effect.answer}`, { tag, ms: effect.size, points: number(effect.size, 1) }));
}

function experiment(person) {
  const running = person?.experiments.find((each) => each.more_days);
  return fold(
    "daily.experiment",
    note(t("daily.experiment_text")),
    running
      ? tick(t("daily.end_experiment", { tag: running.tag }), state, "end_experiment")
      : row(textField(t("daily.experiment_tag"), state, "experiment", { maxLength: 40 })),
  );
}

function start() {
  const { variant, short, end_experiment } = state;
  const name = current()?.name ?? (state.name.trim() || offer.me);
  focusNext("job:track");
  begin("track", "track/start", {
    ...{ name, variant, short, end_experiment },
    language: language(),
    tags: listOf(state.tags),
    experiment: state.experiment.trim() || null,
  });
}

function today({ ending, file }, { about }) {
  const day = offer.people.find((each) => each.name === about.name)?.days.find((each) => each.file === file);
  if (ending !== "finished" || !day) return note(t(ending === "finished" ? "track.no_result" : "daily.stopped"));
  return good(el("p", { class: "figure" }, score(day)), para(verdict(day)));
}

function testForm(person) {
  const people = [...offer.people.map(({ name }) => [name, name]), [null, t("daily.new_person")]];
  // Until another is chosen, the person's own task goes on, even if it is from a file of theirs.
  const usual = person?.variant ?? "stroop";
  const title = (name) => (name === "pvt" ? t("daily.pvt") : taskTitle(name));
  const tasks = [[null, title(usual)], ...offer.variants.filter((name) => name !== usual).map((name) => [name, title(name)])];
  const changePerson = () => {
    Object.assign(state, TODAY_ONLY);
    redraw();
  };
  return form(
    start,
    row(
      offer.people.length > 0 && select(t("daily.who"), state, "person", people, changePerson),
      !person && textField(t("page.name"), state, "name", { maxLength: 64, placeholder: offer.people.length ? "" : offer.me, required: offer.people.length > 0 }),
      select(t("daily.task"), state, "variant", tasks),
      textField(t("daily.tags"), state, "tags", { wide: true, placeholder: t("daily.tags_example") }),
    ),
    tick(t("daily.short"), state, "short"),
    experiment(person),
    row(submit("daily.start", { disabled: noWindow() })),
  );
}

export function view() {
  const person = current();
  const running = person?.experiments.filter((each) => each.more_days) ?? [];
  const mine = (about) => !person || about.name === person.name || job("track").status === "running";
  return [
    heading(t("track.title"), t("track.lead")),
    windowNote(),
    card("track.today", (running.length ? running : (person?.experiments.slice(0, 1) ?? [])).map(experimentNews), testForm(person), jobBox("track", today, { mine })),
    faultBox(offer.fault),
    person?.days.length > 0 && diaryView(person, load),
    publishing("daily", "phone", [], () => ({ language: language() })),
  ];
}
