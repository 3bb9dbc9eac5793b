// The page is drawn anew from its state at each change. Keys let the focus find its way back.

import { isWorded } from "./texts.js";

let view = () => [];
let wanted = null;

export function el(tag, properties = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name === "key") node.dataset.key = value;
    else if (name === "class" || name === "role" || name.includes("-")) node.setAttribute(name, value);
    else node[name] = value;
  }
  node.append(...shown(children));
  return node;
}

// A child that is false, empty or missing is left out, so a view can say `condition && child`.
const shown = (children) => children.flat(Infinity).filter(Boolean).map(drawn);

// A message that the server has worded keeps its language.
const drawn = (child) => (isWorded(child) ? el("span", { lang: child.lang }, child.text) : child);

export function drawWith(draw) {
  view = draw;
}

// The next drawing that has this key gives it the focus.
export function focusNext(key) {
  wanted = key;
}

export function redraw() {
  const page = document.getElementById("page");
  const old = document.activeElement;
  const around = [];
  for (let node = old; page.contains(node); node = node.parentElement) around.push(node.dataset.key);
  const { scrollX, scrollY } = window;
  page.replaceChildren(...shown([view()]));
  window.scrollTo(scrollX, scrollY);
  const find = (key) => key && page.querySelector(`[data-key="${CSS.escape(key)}"]:not(:disabled)`);
  const goal = find(wanted);
  if (goal) {
    wanted = null;
    goal.focus();
    return;
  }
  const next = around.map(find).find(Boolean);
  next?.focus({ preventScroll: true });
  if (next?.setSelectionRange && typeof old.selectionStart === "number") {
    next.setSelectionRange(old.selectionStart, old.selectionEnd);
  }
}

// For screen readers, which do not notice a region that is replaced whole.
export function announce(text) {
  document.getElementById("spoken").textContent = text;
}
