// Buttons, fields and boxes. A field reads and writes one property of an object.

import { el, redraw } from "./drawing.js";
import { languageName, languages, t } from "./texts.js";

const unfolded = new Set();

export const row = (...children) => el("div", { class: "row" }, children);
export const stack = (...children) => el("div", { class: "stack" }, children);
export const note = (text) => el("p", { class: "note" }, text);
export const para = (...children) => el("p", {}, children);
export const good = (...children) => el("div", { class: "done" }, children);
// A message that the server has worded, or else plain text, which is English.
export const detail = (said) => el("p", { class: "detail", lang: said.lang ?? "en" }, said.text ?? said);

export const warnings = (texts = []) =>
  texts.length > 0 && el("div", { class: "warning" }, texts.map(detail));

export const heading = (title, lead) =>
  el("div", {}, el("h1", { key: "heading", tabIndex: -1 }, title), lead && el("p", { class: "lead" }, lead));

export const card = (key, ...children) =>
  el("section", { class: "card", key: `card:${key}`, tabIndex: -1 }, el("h2", {}, t(key)), children);

export const button = (key, onclick, properties = {}, values = {}) =>
  el("button", { type: "button", key, onclick, ...properties }, t(key, values));

export const submit = (key, properties = {}, values = {}) =>
  el("button", { type: "submit", class: "main", key, ...properties }, t(key, values));

export const link = (key, href, properties = {}, values = {}) =>
  el("a", { class: "button main", key, href, target: "_blank", ...properties }, t(key, values));

export const download = (href, name) =>
  link("page.save", `${href}?save`, { target: "", download: name, key: href }, { name });

export function form(send, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    send();
  };
  return el("form", { onsubmit }, children);
}

export const group = (title, ...children) => el("fieldset", {}, el("legend", {}, title), children);

const field = (label, control, wide = false) =>
  el("label", { class: wide ? "field wide" : "field" }, el("span", {}, label), control);

export function textField(label, state, name, { lines = 0, wide = false, ...properties } = {}) {
  const oninput = (event) => (state[name] = event.target.value);
  const common = { key: `${name}:${label}`, value: state[name] ?? "", oninput, maxLength: 200 };
  const kind = lines ? { rows: lines } : { type: "text", autocomplete: "off" };
  return field(label, el(lines ? "textarea" : "input", { ...common, ...kind, ...properties }), wide);
}

// Each option is a value and its text.
export function menu(label, state, name, options, changed = redraw) {
  const onchange = (event) => {
    state[name] = options[event.target.selectedIndex][0];
    changed();
  };
  const items = options.map(([value, text]) => el("option", { selected: value === state[name] }, text));
  return el("select", { key: `${name}:${label}`, "aria-label": label, onchange }, items);
}

export const select = (label, ...rest) => field(label, menu(label, ...rest));
export const languageOptions = () => languages().map((code) => [code, languageName(code)]);

function box(key, label, hint, checked, set) {
  const input = el("input", { type: "checkbox", key, checked, onchange: () => set(input.checked) });
  return el("label", { class: "tick" }, input, el("span", {}, label, hint && el("small", {}, hint)));
}

export const tick = (label, state, name, { hint = "", changed = redraw } = {}) =>
  box(`${name}:${label}`, label, hint, Boolean(state[name]), (on) => {
    state[name] = on;
    changed();
  });

// One of several boxes. The list keeps the order in which they were ticked.
export const tickAmong = (label, state, name, value, hint = "") =>
  box(`${name}:${value}`, label, hint, state[name].includes(value), (on) => {
    state[name] = [...state[name].filter((each) => each !== value), ...(on ? [value] : [])];
    redraw();
  });

export const fold = (key, ...children) => titledFold(key, t(key), children);

// For one of several folds with the same title.
export function titledFold(key, title, ...children) {
  // The toggle event would come too late for a drawing that follows at once.
  const onclick = () => (unfolded.has(key) ? unfolded.delete(key) : unfolded.add(key));
  return el("details", { open: unfolded.has(key) }, el("summary", { key, onclick }, title), stack(children));
}

// On a narrow screen, a table of the `kind` "stacks" has each cell on a line of its own.
export function table(titles, rows, kind = "") {
  const title = (text) =>
    el("th", { scope: "col" }, text || el("span", { class: "unseen" }, t("page.actions")));
  const line = ([first, ...rest]) =>
    el("tr", {}, el("th", { scope: "row" }, first), rest.map((cell) => el("td", {}, cell)));
  const head = el("thead", {}, el("tr", {}, titles.map(title)));
  return el("div", { class: "scroll" }, el("table", { class: kind }, head, el("tbody", {}, rows.map(line))));
}

// A button in a table's row. Its name for a screen reader also says which row.
export const rowButton = (key, whose, onclick, properties = {}) =>
  button(key, onclick, { class: "quiet", key: `${key}:${whose}`, "aria-label": `${t(key)}: ${whose}`, ...properties });

// The safe answer has the focus, and Escape gives it too.
export function confirmed(title, text, yes, ...details) {
  return new Promise((resolve) => {
    const onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    };
    const dialog = el(
      "dialog",
      { onclose, "aria-label": title },
      el("h2", {}, title),
      para(text),
      details,
      row(
        button("page.back", () => dialog.close(), { autofocus: true }),
        button(yes, () => dialog.close("yes"), { class: "danger" }),
      ),
    );
    document.body.append(dialog);
    dialog.showModal();
  });
}

export const listOf = (text) =>
  // Only a comma within a tag's number is a decimal mark, as in sleep=6,5 or sleep 6,5 but not in coffee,5k run.
  (text.match(/[^,;=]*(=\s*[-+]?\d*|\s\d+),\d+\s*(?=[,;]|$)|[^,;]+/g) ?? []).map((each) => each.trim()).filter(Boolean);
