// Teach's form for the pupils' own experiment: lists of words, named groups, or both.

import { button, confirmed, fold, form, good, note, row, submit, textField, tick } from "../controls.js";
import { el, focusNext, redraw } from "../drawing.js";
import { begin, isRunning, jobBox } from "../jobs.js";
import { ask, attempt, faultAt } from "../server.js";
import { t } from "../texts.js";
import { protocolDrop } from "./protocol_drop.js";

const MOST = 4;
const blank = () => ({ name: "", text: "" });
const state = { title: "", lists: true, groups: false, kept: "" };
const entries = { lists: [blank(), blank()], groups: [blank(), blank()] };

function fields(kind) {
  const label = (part, place) => t(`experiment.${kind}_${part}`, { number: place + 1 });
  const add = () => {
    focusNext(`name:${label("name", entries[kind].length)}`);
    entries[kind].push(blank());
    redraw();
  };
  const line = (entry, place) =>
    el(
      "div",
      { class: "row top" },
      textField(label("name", place), entry, "name", { maxLength: 30, required: place < 2 }),
      textField(label("text", place), entry, "text", { lines: 2, wide: true, maxLength: 1000, required: place < 2 && kind === "lists" }),
    );
  return [entries[kind].map(line), entries[kind].length < MOST && row(button(`experiment.${kind}_add`, add, { class: "quiet" }))];
}

// `language` gives the class's. `use` gets the name of a protocol that has been saved or loaded.
export function ownExperiment(language, use) {
  const sent = () => ({
    title: state.title,
    language: language(),
    lists: state.lists ? entries.lists : [],
    groups: state.groups ? entries.groups : [],
  });
  const added = async (name, title = name) => {
    state.kept = title;
    await use(name);
  };
  async function keep(replace) {
    const { name, exists } = await ask("teach/keep-experiment", { ...sent(), replace });
    if (name) await added(name, state.title);
    else if (await confirmed(exists, t("experiment.exists"), "study.replace")) await keep(true);
  }
  const check = () => {
    state.kept = "";
    focusNext("job:experiment");
    begin("experiment", "teach/check-experiment", sent());
  };
  const picture = ([name, src]) => el("figure", {}, el("img", { src, alt: t("experiment.trial") }), el("figcaption", {}, name));
  const checked = ({ pictures, points }) => [
    el("h3", {}, t("experiment.trial")),
    el("div", { class: "row trials" }, pictures.map(picture)),
    el("h3", {}, t("experiment.fair")),
    el("ul", { class: "points" }, points.map(({ fair, text }) => el("li", { class: fair ? "" : "fair" }, text))),
    row(button("experiment.keep", () => attempt("keep", () => keep(false)), { class: "main" })),
  ];
  return el(
    "section",
    { class: "card" },
    fold(
      "experiment.title",
      note(t("experiment.text")),
      form(
        check,
        textField(t("experiment.name"), state, "title", { maxLength: 40, required: true }),
        tick(t("experiment.lists"), state, "lists"),
        state.lists && fields("lists"),
        tick(t("experiment.groups"), state, "groups", { hint: t("experiment.groups_hint") }),
        state.groups && fields("groups"),
        row(submit("experiment.check", { class: "", disabled: isRunning("experiment") })),
      ),
      jobBox("experiment", checked),
      faultAt("keep"),
      fold("experiment.load", protocolDrop(added)),
      state.kept && good(t("experiment.kept", { name: state.kept })),
    ),
  );
}
