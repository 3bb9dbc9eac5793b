// The screens that are HTML and not scenes, because they save, share, copy or take typed text.

export const $ = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** Shows these sections in place of the stage, or the stage again if none is named. */
export function showPanel(...ids) {
  const panel = $("panel");
  for (const section of panel.querySelectorAll("section")) section.hidden = !ids.includes(section.id);
  panel.hidden = !ids.length;
  panel.dataset.shown = ids.join(" ");
  panel.scrollTop = 0;
  // A button that kept the focus would take the keys that are meant for the stage.
  document.activeElement?.blur();
}

/** Makes Space press the button marked `data-space` that is on show, and Enter follow a link so marked. */
export function listenToKeys() {
  addEventListener("keydown", (event) => {
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.closest?.("input, button, a")) return;
    const marked = { Space: "[data-space]", Enter: "[data-enter]" }[event.code];
    if (marked) [...document.querySelectorAll(marked)].find((each) => each.offsetParent)?.click();
  });
}

/** Makes this the main button of its section, which Space presses. */
export function giveSpaceTo(button) {
  for (const each of button.closest("section").querySelectorAll("button, a")) {
    each.toggleAttribute("data-space", each === button);
    each.classList.toggle("main", each === button);
  }
}

/** Shows one text in place of the stage. */
export function showNotice(text) {
  $("reason").textContent = text;
  showPanel("trouble");
}

/** Resolves to whether the person says yes. A frame may forbid the browser's own confirm(). */
export function confirmed(question) {
  const dialog = $("question");
  dialog.firstElementChild.textContent = question;
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(false);
    $("yes").onclick = () => resolve(true);
    $("no").onclick = () => dialog.close();
  });
}

export function showHeadlines(cards) {
  const tile = ({ title, words }) =>
    element(
      "div",
      "card",
      element("h2", "", title),
      element("p", "muted", words.name),
      element("p", "figure", words.figure),
      element("p", "muted", words.interval),
      element("p", "", words.details.join(" · ")),
    );
  $("cards").replaceChildren(...cards.map(tile));
  $("meaning").textContent = [...new Set(cards.map(({ words }) => words.meaning))].join(" ");
  $("explained").hidden = !cards.length;
}
