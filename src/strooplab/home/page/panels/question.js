// A question about the files, with their own columns and values as the answers.

import { button, detail, fold, form, note, row, select, submit } from "../controls.js";
import { el } from "../drawing.js";
import { has, t } from "../texts.js";

const meanings = new Map(); // by question and choice: what each value was said to mean

const MOST_OPEN = 6; // more menus than these are folded away, if each has a suggestion

function meaningsForm(id, { cells, meanings: offered, likely }, answer) {
  if (!meanings.has(id)) meanings.set(id, [...likely]);
  const chosen = meanings.get(id);
  const name = (meaning) => t(`choice.${meaning}_value`);
  const groups = offered.map((meaning) => [meaning, cells.filter((cell, i) => chosen[i] === meaning)]).filter(([, own]) => own.length);
  const said = groups.map(([meaning, own]) => `${own.join(", ")}: ${name(meaning)}`).join("; ");
  const options = [["", "–"], ...offered.map((meaning) => [meaning, name(meaning)])];
  const menus = row(cells.map((cell, i) => select(t("choice.means", { value: cell }), chosen, i, options)));
  const summary = groups.map(([meaning, own]) => el("p", {}, el("b", {}, `${name(meaning)}: `), own.join(", ")));
  return form(
    () => answer({ levels: Object.fromEntries(groups) }, said),
    likely.some(Boolean) && note(t("choice.suggested")),
    cells.length > MOST_OPEN && likely.every(Boolean) ? [summary, fold("choice.regroup", menus)] : menus,
    row(submit("choice.go_on", { disabled: !groups.length })),
  );
}

function plainChoice({ say, values, answer: option }, answer) {
  const text = t(has(`choice.${say}`) ? `choice.${say}` : "choice.other", values);
  return el("button", { type: "button", class: "pick", key: `choice:${text}`, onclick: () => answer(option, text) }, text);
}

export function questionView({ topic, cause, file, kind, choices }, answer, waive) {
  const plain = choices.filter((choice) => choice.say !== "levels");
  return [
    el("h3", {}, t(has(`ask.${topic}`) ? `ask.${topic}` : "ask.other")),
    el("div", {}, file && note(file), cause && detail(cause)),
    choices.map((choice, i) => choice.say === "levels" && meaningsForm(`${i} ${choice.cells} ${topic} ${file}`, choice, answer)),
    plain.length > 0 && el("div", { class: "picks" }, plain.map((choice) => plainChoice(choice, answer))),
    kind && row(button("choice.leave", waive)),
  ];
}
