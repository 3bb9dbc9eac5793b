// The latest days, each in front of the range that was expected of it.

import { el, svg } from "./elements.js";
import { counts } from "./history.js";
import { shown } from "./words.js";

const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [300, 150, 32, 8, 128];
const FEWEST_PLACES = 7;
const LEAST_SPAN = { rt: 80, score: 10, speed: 0.6 }; // so that steady days look steady

/** `days` are reviewed and alike. The last is the one to look at. */
export function chart(days, words) {
  const { measure } = days[0];
  const value = (cost) => shown(measure, cost);
  const last = days[days.length - 1];
  // A day that is left out must not squeeze the others.
  const all = days.filter((day) => counts(day) || day === last).flatMap((day) => [day.cost, day.low, day.high].map(value)).filter(isFinite);
  const [least, most] = [Math.min(...all), Math.max(...all)];
  const span = 1.15 * Math.max(most - least, LEAST_SPAN[measure]);
  const [bottom, step] = [(least + most - span) / 2, (WIDTH - LEFT) / Math.max(days.length, FEWEST_PLACES)];
  const [x, y] = [(day) => LEFT + step * (days.indexOf(day) + 0.5), (own) => BOTTOM - ((own - bottom) / span) * (BOTTOM - TOP)];
  const placeOf = (day) => y(value(day.cost));
  const drawn = days.filter((day) => placeOf(day) >= TOP && placeOf(day) <= BOTTOM);

  const ranged = days.filter((day) => day.low !== undefined);
  const edge = (end) => ranged.flatMap((day, i) => [...(i ? [] : [-0.5]), 0, ...(ranged[i + 1] ? [] : [0.5])].map((by) => [x(day) + by * step, y(value(day[end]))]));
  const radius = Math.min(3.2, 0.42 * step);
  const dot = (day) => svg("circle", { cx: x(day), cy: placeOf(day), r: day === last ? 5.5 : radius, class: `${day.verdict ?? "left-out"} ${day === last ? "last" : ""}` });
  const gridLine = (tick) => [
    svg("line", { x1: LEFT, x2: WIDTH, y1: y(tick), y2: y(tick) }),
    svg("text", { x: LEFT - 6, y: y(tick) + 3.5, "text-anchor": "end" }, words.number(tick, measure === "speed" ? 1 : 0)),
  ];
  const dateAt = (day, at, anchor) => svg("text", { x: at, y: HEIGHT - 4, "text-anchor": anchor }, words.date(day.session));
  const key = (kind, name) => el("span", {}, el("i", { class: kind }), words.say(name));
  return el(
    "figure",
    { class: "chart" },
    svg(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": words.say(`chart_${measure}`) },
      ticks(bottom, span).map(gridLine),
      svg("polygon", { points: [...edge("low"), ...edge("high").reverse()].join(" ") }),
      svg("polyline", { points: drawn.filter(counts).map((day) => [x(day), placeOf(day)]).join(" ") }),
      drawn.map(dot),
      dateAt(days[0], LEFT, "start"),
      days.length > 4 && dateAt(last, x(last) + step / 2, "end"),
    ),
    el("figcaption", {}, el("span", {}, words.say(`chart_${measure}`)), ranged.length > 0 && key("band", "band"), !drawn.every(counts) && key("left-out", "discarded")),
  );
}

/** Two to five round numbers. */
function ticks(bottom, span) {
  const power = 10 ** Math.floor(Math.log10(span / 4.5));
  const step = power * [1, 2, 5, 10].find((factor) => power * factor >= span / 4.5);
  const first = Math.ceil(bottom / step);
  return Array.from({ length: Math.floor((bottom + span) / step) - first + 1 }, (_, i) => (first + i) * step);
}
