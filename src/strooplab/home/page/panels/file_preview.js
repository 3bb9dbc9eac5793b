// The first rows of another tool's file, with each column's role above it, to be changed.

import { form, menu, note, row, submit } from "../controls.js";
import { el, redraw } from "../drawing.js";
import { t } from "../texts.js";

const SHARED = ["rt"]; // several columns may have such a role
const SCORES = ["correct", "error"];
let edited = { job: null, roles: [] };

// The reading option for the roles that were changed. With no header, all of them are new.
function optionFor({ names, roles: before, headerless, offered }, roles) {
  const having = (among, role) => names.filter((name, i) => among[i] === role);
  const changed = new Set(offered.filter((role) => String(having(roles, role)) !== String(headerless ? [] : having(before, role))));
  // Once word and ink are both named, the reader goes by them, unless the condition is named too.
  if (changed.has("word") || changed.has("colour")) ["word", "colour", "condition"].forEach((role) => roles.includes(role) && changed.add(role));
  if (changed.has("expected") && roles.includes("response")) changed.add("response");
  const columns = Object.fromEntries([...changed].map((role) => [role, having(roles, role)]));
  return headerless ? { header: names, columns } : { columns };
}

export function previewView(preview, job, answer) {
  const { file, names, rows, offered, headerless } = preview;
  if (edited.job !== job) edited = { job, roles: [...preview.roles] };
  const { roles } = edited;
  const options = [["", "–"], ...offered.map((role) => [role, t(`role.${role}`)])];
  const title = (i) => (headerless ? String(i + 1) : names[i]);
  const take = (i) => {
    const rivals = SCORES.includes(roles[i]) ? SCORES : SHARED.includes(roles[i]) ? [] : [roles[i]];
    roles.forEach((role, other) => other !== i && rivals.includes(role) && (roles[other] = ""));
    redraw();
  };
  // Columns that had a role come first, so that they are in sight in a wide file.
  const order = [...names.keys()].sort((a, b) => (headerless ? 0 : !preview.roles[a] - !preview.roles[b]));
  const cell = (tag, i, content) => el(tag, { class: roles[i] ? "used" : "" }, content);
  const label = (i) => t("choice.column", { number: i + 1, value: headerless ? rows[0][i] : names[i] });
  const head = el(
    "thead",
    {},
    el("tr", {}, order.map((i) => cell("td", i, menu(label(i), roles, i, options, () => take(i))))),
    el("tr", {}, order.map((i) => cell("th", i, title(i)))),
  );
  const body = el("tbody", {}, rows.map((cells) => el("tr", {}, order.map((i) => cell("td", i, cells[i])))));
  const option = optionFor(preview, roles);
  const said = Object.entries(option.columns).map(([role, own]) => `${t(`role.${role}`)}: ${own.map((name) => title(names.indexOf(name))).join(", ") || "–"}`);
  const hasCondition = roles.includes("condition") || (roles.includes("word") && roles.includes("colour"));
  const isReady = headerless ? hasCondition && roles.includes("rt") : said.length > 0;
  return form(
    () => answer(option, said.join("; ")),
    note(t("choice.first_rows", { file })),
    el("div", { class: "scroll" }, el("table", { class: "first-rows" }, head, body)),
    row(submit("choice.read_so", { disabled: !isReady })),
  );
}
