// Results of a published page among the dropped files: where they go, and what became of them.

import { detail, form, good, group, row, select, submit, textField, tick } from "../controls.js";
import { el } from "../drawing.js";
import { isRunning, job as jobOf } from "../jobs.js";
import { t, when } from "../texts.js";

let chosen = {};

// Each question starts afresh, so that no class gets another's results by an old choice.
function choiceFor(job, first) {
  if (chosen.job !== job) chosen = { job, key: "", name: "", repeated: false, ...first };
  return chosen;
}

export function whereTo({ count, places }, job, nameOf, answer) {
  // A class that is open to collect a page's results is where more of them belong.
  const open = isRunning("class") && jobOf("class");
  const into = choiceFor(job, open?.for_page ? { key: `class:${open.about.name}` } : {});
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

// Each phone is asked about by itself, and two never begin with the same answer.
export function whose({ count, phones, people, me }, job, answer) {
  const alone = phones.length === 1;
  const guess = ({ owner, name }) => ({
    key: owner ?? (alone && people.length === 1 ? people[0] : ""),
    name: name === me && !(alone && people.length === 0) ? "" : name,
  });
  const { owners } = choiceFor(job, { owners: phones.map(guess) });
  const options = [...people.map((name) => [name, name]), ["", t("daily.new_person")]];
  const fields = (into, place) => {
    const label = (key) => (alone ? t(key) : `${t(key)} (${place + 1})`);
    return row(
      people.length > 0 && select(label("daily.who"), into, "key", options),
      !into.key && textField(label("page.name"), into, "name", { maxLength: 64, required: true }),
    );
  };
  return form(
    () => answer({ owners: Object.fromEntries(phones.map(({ device }, i) => [device, owners[i].key || owners[i].name])) }),
    el("h3", {}, t("collect.whose", { count })),
    owners.map((into, i) => (alone ? fields(into) : group(t("collect.phone", { ...phones[i], number: i + 1 }), fields(into, i)))),
    row(submit("choice.go_on")),
  );
}

export const diaryLinks = (names) =>
  row(names.map((name) => el("a", { class: "button main", key: `diary:${name}`, href: `#track/${encodeURIComponent(name)}` }, `${t("collect.to_diary")}: ${name}`)));

const counted = (counts) => Object.entries(counts).filter(([, count]) => count > 0).map(([name, count]) => t(`collect.${name}`, { count }));

export const tally = ({ count, extended, unfinished, repeats, damaged }) => [
  good([t("collect.done", { count }), ...counted({ extended, unfinished, repeats })].join(" ")),
  damaged.length > 0 && el("div", { class: "fault" }, el("b", {}, t("collect.damaged", { count: damaged.length })), damaged.map(detail)),
];
