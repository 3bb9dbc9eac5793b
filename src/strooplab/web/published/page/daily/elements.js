// The pieces that the screens are made of. Children that are false or missing are left out.

function filledWith(made, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made[name] = value;
    else made.setAttribute(name, value);
  }
  made.append(...children.flat(Infinity).filter(Boolean));
  return made;
}

export const el = (tag, attributes, ...children) => filledWith(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) => filledWith(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const note = (...text) => el("p", { class: "note" }, text);

export const card = (title, ...children) => el("div", { class: "box" }, title && el("h2", {}, title), children);

export const button = (id, label, onclick, kind = "") => el("button", { id, onclick, type: "button", class: kind }, label);

/** The one at the foot of a screen, which Space presses. */
export const mainButton = (id, label, onclick) => el("button", { id, onclick, class: "main", "data-space": "" }, label);

export const field = (label, input) => el("label", {}, label, input);

/** Each is a name, a value and perhaps a remark. */
export const tiles = (...rows) =>
  el("dl", { class: "tiles" }, rows.filter(Boolean).map(([name, value, remark]) => el("div", {}, el("dt", {}, name), el("dd", {}, el("b", {}, value), remark && el("small", {}, remark)))));
