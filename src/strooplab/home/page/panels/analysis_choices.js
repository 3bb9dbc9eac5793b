// The choices under an analysis: factors, further tests, trimming and people to leave out.

import { fold, form, group, note, row, select, submit, textField, tick, tickAmong } from "../controls.js";
import { fileButton } from "../dropping.js";
import { job } from "../jobs.js";
import { faultAt } from "../server.js";
import { t } from "../texts.js";

export const NO_CHOICES = {
  within: [], between: [], true_effects: false, correlate: [], equivalence: null,
  robustness: false, ignore_plan: false, trim: null, min_rt: null, max_rt: null, cutoff: null, exclude: [],
};
// The numbers that each trimming rule takes.
const LIMITS = { fixed: ["min_rt", "max_rt"], sd: ["min_rt", "max_rt", "cutoff"], mad: ["min_rt", "max_rt", "cutoff"], none: [] };
const limitsOf = ({ trim }) => LIMITS[trim ?? "fixed"];
let draft = { job: null };

// The boxes as they stand. They begin as what the latest analysis was asked for.
function boxes() {
  const { id, about } = job("analyse");
  if (draft.job !== id) draft = { job: id, ...Object.fromEntries(Object.keys(NO_CHOICES).map((name) => [name, about[name]])) };
  return draft;
}

// What is ticked and typed goes with every request, whether or not it has been analysed yet.
export function choices() {
  const chosen = boxes();
  const taken = ["equivalence", ...limitsOf(chosen)];
  const number = (name) => (taken.includes(name) && (chosen[name] ?? "") !== "" ? Number(chosen[name]) : null);
  return Object.fromEntries(Object.entries(NO_CHOICES).map(([name, usual]) => [name, usual === null && name !== "trim" ? number(name) : chosen[name]]));
}

// `factors` and `codes` are what the data offer, and `labels` word the columns that any study has.
export function choicesForm({ factors, codes, labels, hasPlan }, send, takeSheet) {
  const chosen = boxes();
  const label = (kind, name) => (kind !== "exclude" && Object.hasOwn(labels, name) ? labels[name] : name);
  const ticks = (kind, names) => row([...new Set([...names, ...chosen[kind]])].map((name) => tickAmong(label(kind, name), chosen, kind, name)));
  const columns = (kind) => factors[kind].length + chosen[kind].length > 0 && group(t(`analyse.${kind}`), ticks(kind, factors[kind]));
  const number = (name) => textField(t(`analyse.${name}`), chosen, name, { type: "number", min: 0, step: "any", inputMode: "decimal" });
  const rules = [[null, t("analyse.trim_planned")], ...Object.keys(LIMITS).map((rule) => [rule, t(`analyse.trim_${rule}`)])];
  return form(
    send,
    fold("analyse.compare", columns("within"), columns("between"), tick(t("analyse.true_effects"), chosen, "true_effects")),
    fold("analyse.further", columns("correlate") || note(t("analyse.no_correlates")), row(number("equivalence")), note(t("analyse.equivalence_text"))),
    fold(
      "analyse.trimming",
      row(select(t("analyse.trim"), chosen, "trim", rules), limitsOf(chosen).map(number)),
      note(t("analyse.trim_text")),
      tick(t("analyse.robustness"), chosen, "robustness"),
      (hasPlan || chosen.ignore_plan) && tick(t("analyse.ignore_plan"), chosen, "ignore_plan"),
    ),
    codes.length > 1 && fold("analyse.exclude", ticks("exclude", codes)),
    row(submit("analyse.again", { class: "" }), fileButton("people", "analyse.people", takeSheet)),
    note(t("analyse.people_text")),
    faultAt("people"),
  );
}
