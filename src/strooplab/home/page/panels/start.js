// The first view: a door to each part.

import { heading } from "../controls.js";
import { el } from "../drawing.js";
import { t } from "../texts.js";
import { shortcut } from "./settings.js";

const ICONS = {
  teach: "M3 4h18v12H3zM8 21l4-5 4 5M8 12V9M12 12V7M16 12v-2",
  study: "M9 3h6M10 3v6l-6 10a1.4 1.4 0 0 0 1 2h14a1.4 1.4 0 0 0 1-2L14 9V3M7 15h10",
  analyse: "M4 3v17h17M9 16v-5M14 16V6M19 16v-8",
  track: "M2 13h4l3-8 5 14 3-8 1 2h4",
  play: "M7 3h10a4 4 0 0 1 4 4v10a4 4 0 0 1-4 4H7a4 4 0 0 1-4-4V7a4 4 0 0 1 4-4zM8 8h.3M12 12h.3M16 16h.3M16 8h.3M8 16h.3",
};
export const DOORS = Object.keys(ICONS);

function icon(part) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", ICONS[part]);
  svg.append(path);
  return svg;
}

const door = (part) =>
  el("a", { class: `door ${part}`, href: `#${part}`, key: part }, icon(part), el("h2", {}, t(`${part}.title`)), el("p", {}, t(`${part}.lead`)));

export const view = () => [heading(t("start.title"), t("start.lead")), el("div", { class: "doors" }, DOORS.map(door)), shortcut()];
