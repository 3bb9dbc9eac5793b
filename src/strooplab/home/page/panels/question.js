// A question about the files, with their own columns and values as the answers.

import { button, detail, form, note, row, select, submit } from "../controls.js";
import { el } from "../drawing.js";
import { has, t } from "../texts.js";

const meanings = new Map(); // by question and choice: what each value was said to mean

// What the page asks about each cell of a choice, and how it makes an answer of the meanings.
const FORMS = {
  levels: {
    label: (cell) => t("choice.means", { value: cell }),
    name: (meaning) => t(`choice.${meaning}_value`),
    isComplete: (chosen) => chosen.some(Boolean),
    answer(cells, chosen) {
      const levels = {};
      cells.forEach((cell, i) => chosen[i] && (levels[chosen[i]] ??= []).push(cell));
      const said = Object.entries(levels).map(([meaning, own]) => `${own.join(", ")}: ${this.name(meaning)}`);
      return [{ levels }, said.join("; ")];
    },
  },
  header: {
    label: (cell, i) => t("choice.column", { number: i + 1, value: cell }),
    name: (meaning) => t(`role.${meaning}`),
    isComplete(chosen) {
      const named = chosen.filter(Boolean);
      return named.includes("condition") && named.includes("rt") && new Set(named).size === named.length;
    },
    answer(cells, chosen) {
      const header = chosen.map((role, i) => role || `unused${i + 1}`);
      return [{ header }, t("choice.header_all", { value: chosen.map((role) => (role ? this.name(role) : "–")).join(", ") })];
    },
  },
};

function meaningsForm(id, { say, cells, meanings: offered }, answer) {
  if (!meanings.has(id)) meanings.set(id, cells.map(() => ""));
  const [chosen, kind] = [meanings.get(id), FORMS[say]];
  const options = [["", "–"], ...offered.map((meaning) => [meaning, kind.name(meaning)])];
  return form(
    () => answer(...kind.answer(cells, chosen)),
    row(cells.map((cell, i) => select(kind.label(cell, i), chosen, i, options))),
    row(submit("choice.go_on", { disabled: !kind.isComplete(chosen) })),
  );
}

function plainChoice({ say, values, answer: option }, answer) {
  const text = t(has(`choice.${say}`) ? `choice.${say}` : "choice.other", values);
  return el("button", { type: "button", class: "pick", key: `choice:${text}`, onclick: () => answer(option, text) }, text);
}

export function questionView({ topic, cause, file, kind, choices }, answer, waive) {
  const plain = choices.filter((choice) => !FORMS[choice.say]);
  return [
    el("h3", {}, t(has(`ask.${topic}`) ? `ask.${topic}` : "ask.other")),
    el("div", {}, file && note(file), cause && detail(cause)),
    choices.map((choice, i) => FORMS[choice.say] && meaningsForm(`${i} ${choice.cells} ${topic} ${file}`, choice, answer)),
    plain.length > 0 && el("div", { class: "picks" }, plain.map((choice) => plainChoice(choice, answer))),
    kind && row(button("choice.leave", waive)),
  ];
}
