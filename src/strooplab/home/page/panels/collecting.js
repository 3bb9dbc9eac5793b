// Results of a published page among the dropped files: where they go, and what became of them.

import { english, form, good, row, select, submit, textField, tick } from "../controls.js";
import { el } from "../drawing.js";
import { t, when } from "../texts.js";

let chosen = {};

// Each question starts afresh, so that no class gets another's results by an old choice.
function choiceFor(job, first) {
  if (chosen.job !== job) chosen = { job, key: "", name: "", repeated: false, ...first };
  return chosen;
}

export function whereTo({ count, places }, job, nameOf, answer) {
  const into = choiceFor(job, {});
  const label = (place) => `${nameOf(place)} · ${when(place.changed)}`;
  const options = [["", t("collect.new")], ...places.map((place) => [place.key, label(place)])];
  return form(
    () => answer({ key: into.key, name: into.name, repeated: into.repeated }),
    el("h3", {}, t("collect.where", { count })),
    row(select(t("collect.add_to"), into, "key", options), !into.key && textField(t("teach.name"), into, "name", { maxLength: 40 })),
    tick(t("collect.repeated"), into, "repeated"),
    row(submit("choice.go_on")),
  );
}

export function whose({ count, people, me }, job, answer) {
  const into = choiceFor(job, { key: people.length === 1 ? people[0] : "", name: people.length ? "" : me });
  const options = [...people.map((name) => [name, name]), ["", t("daily.new_person")]];
  return form(
    () => answer({ name: into.key || into.name }),
    el("h3", {}, t("collect.whose", { count })),
    row(
      people.length > 0 && select(t("daily.who"), into, "key", options),
      !into.key && textField(t("page.name"), into, "name", { maxLength: 64, required: true }),
    ),
    row(submit("choice.go_on")),
  );
}

export const tally = ({ count, repeats, damaged }) => [
  good([t("collect.done", { count }), repeats > 0 && t("collect.repeats", { count: repeats })].filter(Boolean).join(" ")),
  damaged.length > 0 && el("div", { class: "fault" }, el("b", {}, t("collect.damaged", { count: damaged.length })), damaged.map(english)),
];
