// The screens about days: today, one test's result, and the history.
// A screen has a `title`, a `body` and perhaps a `foot`. Its `leave()` is called when it goes.

import { localTime } from "../session_runner.js";
import { chart } from "./chart.js";
import { button, card, el, mainButton, note, tiles } from "./elements.js";
import { experimentNews } from "./experiment_screen.js";
import { bestOf, counts, dayNumber, isAlike, isCareless, streakOf } from "./history.js";
import { spelt, tagEditor } from "./tags.js";
import { MIN_EARLIER } from "./verdict.js";

const [CHARTED, CHARTED_IN_HISTORY, LISTED, REMIND_AFTER] = [30, 90, 60, 7];

const routeOf = (day) => `#day/${day.session}`;

export function testChooser(app) {
  const choice = (test) =>
    el("button", { id: `test-${test.measure}`, "aria-pressed": test === app.test, onclick: () => app.choose(test) }, test.title);
  return el("div", { class: "segments" }, app.tests.map(choice));
}

/** The days up to `day` that are like it and have a figure. */
const upTo = (day, days) => days.slice(0, days.indexOf(day) + 1).filter((each) => isAlike(each, day) && isFinite(each.cost));

/** The chosen test's days, and those up to the last that counts, in its setup. */
function daysOf({ diary, test }) {
  const own = diary.days.filter((day) => day.measure === test.measure);
  const latest = own.filter(counts).pop();
  return { own, latest, alike: latest ? upTo(latest, own) : [] };
}

function dayRow(day, words) {
  const said = [words.verdict(day), ...day.tags.map(spelt)].slice(Number(day.verdict === "too-early" && day.tags.length > 0));
  return el(
    "a",
    { href: routeOf(day), class: `day ${day.verdict ?? "left-out"}` },
    el("span", {}, el("b", {}, words.date(day.session, "short")), el("small", {}, said.join(" · "))),
    el("span", { class: "value" }, words.figure(day.measure, day.cost), isFinite(day.cost) && el("small", {}, words.unit(day.measure))),
  );
}

export function todayScreen(app) {
  const { diary, words, test } = app;
  const { latest, alike } = daysOf(app);
  const streak = streakOf(diary.days.filter(counts).map((day) => day.day), dayNumber(localTime()));
  const best = bestOf(alike.filter(counts));
  const isDue = diary.unsaved >= (diary.unsaved === diary.days.length ? 1 : REMIND_AFTER);
  const link = (id, text) => el("a", { id, class: "box link", href: "#data" }, text);
  const body = [
    testChooser(app),
    experimentNews(app),
    !diary.days.length && el("img", { id: "logo", src: "icon-512.png", alt: "" }),
    diary.days.length > 0 &&
      tiles(
        [words.say("track.streak"), words.number(streak.days), words.say("longest", { count: streak.longest })],
        [words.say("best"), best ? `${words.figure(best.measure, best.cost)} ${words.unit(best.measure)}` : "–", best && words.date(best.session)],
      ),
    streak.future > 0 && note(words.say("future", { count: streak.future })),
    latest ? card("", dayRow(latest, words), chart(alike.slice(-CHARTED), words)) : card(test.title, el("p", {}, words.say(`about_${test.measure}`)), note(words.say("same_time"))),
    isDue && link("unsaved", words.say("unsaved", { count: diary.unsaved })),
    !diary.days.length && [!matchMedia("(display-mode: standalone)").matches && note(words.say("first")), link("to-restore", words.say("restore"))],
  ];
  return { title: words.say("track.today"), body, foot: mainButton("start", words.say("session.start"), () => app.takeTest().catch(app.fail)) };
}

export function historyScreen(app) {
  const { words } = app;
  const { own, latest, alike } = daysOf(app);
  const list = el("div", { id: "days", class: "box list" });
  const more = button("earlier", words.say("earlier"), () => fill());
  function fill() {
    list.append(...[...own].reverse().slice(list.children.length, list.children.length + LISTED).map((day) => dayRow(day, words)));
    more.hidden = list.children.length === own.length;
  }
  fill();
  const size = latest?.smallest_change && words.number(latest.smallest_change);
  const body = [
    testChooser(app),
    latest && card("", chart(alike.slice(-CHARTED_IN_HISTORY), words), size && note(words.say(latest.measure === "score" ? "smallest_points" : "smallest_ms", { size }))),
    latest?.verdict !== "too-early" && own.some((day) => day.tags.length) && note(words.say("links")),
    own.length ? [list, more] : note(words.say("no_days")),
  ];
  return { title: words.say("history"), body };
}

/** What is said under a day's verdict. `alike` are the days that count, up to this one. */
function remarks(day, alike, { diary, words }) {
  const earlier = diary.days.slice(0, diary.days.indexOf(day)).filter((each) => counts(each) && each.measure === day.measure).pop();
  return [
    day.verdict === "too-early" ? words.say("track.to_go", { count: MIN_EARLIER - day.earlier }) : words.range(day),
    ["faster", "slower"].includes(day.verdict) && !day.clear && words.say("track.chance"),
    earlier && !isAlike(earlier, day) && words.say("track.new_setup"),
    isCareless(alike) && words.say("track.careless"),
  ];
}

function details(day, words) {
  const count = (name) => [words.say(name), words.number(day[name])];
  const ms = (name, value) => Number.isFinite(value) && [words.say(name), `${words.number(value)} ms`];
  if (day.measure === "speed") return tiles(ms("typical", day.task_rt_ms), count("lapses"), count("false_starts"));
  const accuracy = [words.say("right"), words.percent(day.accuracy)];
  if (day.measure === "score") return tiles(accuracy, ms("typical", day.task_rt_ms));
  return tiles(accuracy, ms("simple", day.simple_rt_ms), count(day.false_starts ? "false_starts" : "lapses"));
}

export function resultScreen(app, day) {
  const { diary, words } = app;
  const days = upTo(day, diary.days);
  const alike = days.filter(counts);
  const editor = tagEditor(app, day);
  const toggle = () => {
    diary.edit(day.session, { left_out: !day.left_out });
    app.draw();
  };
  const hasFigure = isFinite(day.cost);
  const body = [
    el(
      "div",
      { class: `hero ${day.verdict ?? "left-out"}` },
      hasFigure && el("p", { id: "figure" }, el("b", {}, words.figure(day.measure, day.cost)), ` ${words.unit(day.measure)}`),
      el("h2", { id: "verdict" }, words.verdict(day)),
      counts(day) && el("p", { id: "remarks", class: "note" }, remarks(day, alike, app).filter(Boolean).join(" ")),
      alike.length > 1 && bestOf(alike) === day && el("p", { id: "best", class: "badge" }, words.say("clock.new_best")),
    ),
    hasFigure && [days.length > 1 && card("", chart(days.slice(-CHARTED), words)), details(day, words)],
    day === diary.days[diary.days.length - 1] && day.variant === day.experiment?.variant && experimentNews(app, day),
    card(words.say("tags"), editor.element),
    !day.unfit && [button("leave-out", words.say(day.left_out ? "track.restore" : "leave_out"), toggle), note(words.say("leave_out_text"))],
  ];
  return {
    title: `${words.date(day.session, "short")} · ${day.session.slice(11, 16)}`,
    body,
    foot: mainButton("done", words.say("done"), () => editor.addTyped() && app.back()),
    leave: editor.addTyped,
  };
}
