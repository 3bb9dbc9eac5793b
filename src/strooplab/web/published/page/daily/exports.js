// Files for other programs: the days as a table, and the reminder for a calendar.

import { median } from "./scores.js";
import { nameOf } from "./tags.js";
import { shown } from "./words.js";

const MOST_HELPINGS = 4;

const bound = (day, pick) => pick(shown(day.measure, day.low), shown(day.measure, day.high));
const COLUMNS = {
  date: (day) => day.session.slice(0, 10),
  time: (day) => day.session.slice(11, 16),
  variant: (day) => day.variant,
  left_out: (day) => day.reason,
  verdict: (day) => day.verdict,
  task_rt_ms: (day) => (day.measure === "speed" ? NaN : day.task_rt_ms),
  score: (day) => day.score,
  response_speed: (day) => (day.measure === "speed" ? shown("speed", day.cost) : NaN),
  usual_low: (day) => bound(day, Math.min),
  usual_high: (day) => bound(day, Math.max),
  simple_rt_ms: (day) => day.simple_rt_ms,
  accuracy: (day) => day.accuracy,
  lapses: (day) => day.lapses,
  false_starts: (day) => day.false_starts,
  experiment_day: (day) => day.experiment?.day || NaN,
};

/** A tag's value on each day. This is the twin of `own_values` in analysis/trend/links/finding.py. */
function valuesOf(days, name) {
  const given = days.map((day) => day.tags.find((each) => nameOf(each) === name));
  const numbers = given.map((tag) => Number(tag?.split("=")[1]?.replace(",", ".")));
  const isCounted = given.includes(name) && !(median(numbers.filter(isFinite)) > MOST_HELPINGS);
  return numbers.map((number, i) => (isCounted && isNaN(number) ? Number(given[i] === name) : number));
}

/** A row for each of the reviewed days, and a column for each tag, as spreadsheets of that `locale` read them. */
export function tableOf(days, locale) {
  const hasComma = (0.5).toLocaleString(locale).includes(",");
  const names = [...new Set(days.flatMap((day) => day.tags).map(nameOf))];
  const values = names.map((name) => valuesOf(days, name));
  const cell = (value) => {
    if (typeof value === "number") return isFinite(value) ? String(Number(value.toFixed(3))).replace(".", hasComma ? "," : ".") : "";
    // No text may pass for a formula, or part its row.
    return (value ?? "").replace(/^[=+@\s-]/, "'$&").replace(/^.*[",;\r\n].*$/s, (text) => `"${text.replaceAll('"', '""')}"`);
  };
  const head = [...Object.keys(COLUMNS), ...names.map((name) => (Object.keys(COLUMNS).includes(name) ? `${name} (tag)` : name))];
  const rows = days.map((day, i) => [...Object.values(COLUMNS).map((read) => read(day)), ...values.map((own) => own[i])]);
  // Excel takes a file for UTF-8 only if it begins with this mark.
  return `\ufeff${[head, ...rows].map((row) => `${row.map(cell).join(hasComma ? ";" : ",")}\r\n`).join("")}`;
}

/** An event on each day from `date` on, at `time` on whatever clock the calendar keeps, with an alarm. */
export function reminderOf({ date, time, title, address, device }) {
  const summary = title.replace(/[\\;,]/g, "\\$&").replace(/\r?\n/g, "\\n");
  const lines = [
    ...["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//strooplab//daily test//EN", "BEGIN:VEVENT", `UID:strooplab-${device}`],
    `DTSTAMP:${new Date().toISOString().replace(/[-:]|\.\d+/g, "")}`,
    `DTSTART:${`${date}T${time}`.replace(/[-:]/g, "")}00`,
    ...["DURATION:PT5M", "RRULE:FREQ=DAILY", "TRANSP:TRANSPARENT", `SUMMARY:${summary}`, `URL:${address}`],
    ...["BEGIN:VALARM", "ACTION:DISPLAY", "TRIGGER:PT0S", `DESCRIPTION:${summary}`, "END:VALARM", "END:VEVENT", "END:VCALENDAR"],
  ];
  // A line may have 75 bytes, and a letter takes up to four.
  return lines.map((line) => `${line.match(/^[ -~]*$/.test(line) ? /.{1,74}/g : /.{1,18}/gu).join("\r\n ")}\r\n`).join("");
}
