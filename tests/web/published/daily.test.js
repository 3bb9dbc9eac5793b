import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { register } from "node:module";
import test from "node:test";

register("../../support/page_imports.js", import.meta.url);
const page = (name) => import(`../../../src/strooplab/web/published/page/daily/${name}.js`);
const { Diary, merged, tagsOfSitting, thinned } = await page("diary");
const { dayAt, newExperiment, stateOf } = await page("experiment");
const { reminderOf, tableOf } = await page("exports");
const { bestOf, reviewed, streakOf } = await page("history");
const { scoresOf } = await page("scores");
const { tagOf, typedTag } = await page("tags");
const { Words } = await page("words");

const read = (name) => JSON.parse(readFileSync(new URL(name, import.meta.url)));
const [cases, { rules }] = [read("day_cases.json"), read("headline_cases.json")];
const near = (value) => JSON.parse(JSON.stringify(value, (_, x) => (typeof x === "number" ? Number(x.toFixed(4)) : x)));

for (const { name, trials, task, scores } of cases.sessions) {
  test(name, () => {
    const each = trials.flatMap((group) => group.rts_ms.map((rt_ms) => ({ ...group, rt_ms })));
    const known = Object.entries(scoresOf(each, task, rules)).filter(([, value]) => !isNaN(value));
    assert.deepEqual(near(Object.fromEntries(known)), scores);
  });
}

for (const { name, schedule, over, days: rows, state } of cases.experiments) {
  test(name, () => {
    const experiment = { began: "", schedule, over };
    const own = rows.map(([day, cost, setup, reason]) => ({ cost, setup, reason, unfit: reason, experiment: { ...experiment, day } }));
    const { days, more_days, next_with, effect } = stateOf(experiment, own);
    assert.deepEqual(near({ days, more_days, next_with, effect: effect && Object.values(effect) }), state);
  });
}

test("a streak is as in the trend", () => {
  for (const { days, today, streak } of cases.streaks) assert.deepEqual(streakOf(days, today), streak);
});

test("a day and its range are shown as in the trend", () => {
  globalThis.navigator ??= { languages: [] };
  const words = new Words({ "phone_diary.usual_range": "{low} {high}", "clock.unit": "" }, "en");
  for (const own of cases.ranges) assert.equal(`${words.figure(own.measure, own.cost)} ${words.range(own)}`, own.shown);
});

const at = (date, time = "08:00") => `2031-05-${date}T${time}:00.000+02:00`;
const scores = { task_rt_ms: 650.25, task_variance: 1e4, task_rts: 90, accuracy: 0.95 };
const day = (date, more) => ({ session: at(date), measure: "rt", variant: "stroop", setup: "a", unfit: "", scores, tags: [], edited: null, experiment: null, code: "X", ...more });

test("fast guessing is no best", () => {
  const days = [[600, 0.9], [400, 0.5], [600, 1]].map(([cost, accuracy]) => ({ measure: "rt", cost, accuracy }));
  assert.equal(bestOf(days), days[0]);
});

test("an experiment begins the next day, has two of each lot in four, and loses no day to a day off", () => {
  const experiment = newExperiment("tea", "stroop", at(10));
  assert.deepEqual(new Set(experiment.schedule.match(/..../g).map((block) => [...block].sort().join(""))), new Set(["0011"]));
  const taken = [day(11, { experiment: { ...experiment, day: 1 } }), day(12, { experiment: { ...experiment, day: 2 }, unfit: "stopped" })];
  assert.deepEqual([at(10, "22:00"), at(11)].map((time) => dayAt(experiment, [], time)), [0, 1]);
  assert.deepEqual([at(11, "22:00"), at(15)].map((time) => dayAt(experiment, taken, time)), [1, 2]);
});

test("merging gives each day once, with its later edit and its trials, in either order", () => {
  const here = [day(10, { code: "", tags: ["new"], edited: at(20) }), day(12)];
  const there = [day(10, { tags: ["old"], edited: at(11) }), day(11), day(12, { left_out: true, edited: at(13) })];
  const due = [{ ...here[0], code: "X" }, there[1], there[2]];
  for (const found of [merged(here, there), merged(there, here), merged(due, there)]) assert.deepEqual(found, due);
});

test("an old backup does not bring back an experiment that is over", () => {
  const experiment = newExperiment("tea", "stroop", at(10));
  const backup = { experiment, days: [day(11, { experiment: { ...experiment, day: 1 } })] };
  const diary = new Diary({ kept: { days: [] }, store() {} });
  diary.restore(backup, false);
  assert.equal(diary.running.days, 1);
  diary.endExperiment("ended");
  diary.restore(backup, false);
  assert.deepEqual([diary.running, diary.experiments.length], [undefined, 1]);
});

test("a long history gives up only results that are old and have been saved", () => {
  const firstKept = (saved) => thinned(Array.from({ length: 31 }, (_, i) => ({ code: "X".repeat(100_000), saved: i < saved }))).findIndex((each) => each.code);
  assert.deepEqual([0, 4, 30].map(firstKept), [0, 4, 10]);
});

test("a tag is a name with or without a number", () => {
  const tags = [[" Coffee ", ""], ["5k run", ""], ["sleep", "6,5"], ["sleep=7", ""], ["steps", "8,000"], ["a;b", ""], ["", "3"]];
  assert.deepEqual(tags.map((pair) => tagOf(...pair)), ["coffee", "5k run", "sleep=6,5", "sleep=7", null, null, null]);
});

test("a number is found where people type it", () => {
  const typed = (name, number = "") => typedTag(name, number, (own) => ["sleep", "run"].includes(own));
  for (const [text, due] of cases.tags) assert.equal(typed(text)?.replace(",", ".") ?? null, due);
  assert.deepEqual([typed("sleep", "7:30"), typed("sleep 7", "8")], ["sleep=7.5", "sleep 7=8"]);
});

test("a test begins with the tags of the one just before it, on the same date", () => {
  const days = [day(10, { tags: ["coffee"] }), day(10, { session: at(10, "23:50"), tags: ["tired"] })];
  const times = [at(10, "07:50"), at(10, "08:05"), at(10, "09:30"), at(11, "00:05")];
  assert.deepEqual(times.map((time) => tagsOfSitting(days, time)), [[], ["coffee"], [], []]);
});

test("in the table, a forgotten number is unknown, and a plain coffee is one", () => {
  const days = reviewed([["sleep=7", "coffee=2"], ["sleep", "coffee"], []].map((tags, i) => day(10 + i, { tags })));
  const ends = tableOf(days, "en").trim().split("\r\n").map((row) => row.split(",").slice(-2).join());
  assert.deepEqual(ends, ["sleep,coffee", "7,2", ",1", ",0"]);
});

test("the table has the device's own separators, a column for each tag, and no formula", () => {
  const days = reviewed([day(10, { tags: ["coffee", "sleep=6,5", "date"] }), day(11, { variant: '=a;"b"', left_out: true })]);
  const [head, ...rows] = tableOf(days, "de-DE").split("\r\n");
  assert.match(head, /^\ufeffdate;time;variant;.*;coffee;sleep;date \(tag\)$/);
  assert.deepEqual(rows, ["2031-05-10;08:00;stroop;;too-early;650,25;;;;;;0,95;;;;1;6,5;1", `2031-05-11;08:00;"'=a;""b""";discarded;;650,25;;;;;;0,95;;;;0;;0`, ""]);
  assert.match(tableOf(days, "en-GB"), /,650\.25,/);
});

test("a reminder's lines are short enough, and unfold to its text", () => {
  const address = `https://example.org/${"a".repeat(100)}`;
  const text = reminderOf({ date: "2031-05-17", time: "07:45", title: `a, b; ${"é".repeat(60)}`, address, device: "ab" });
  assert.ok(text.split("\r\n").every((line) => Buffer.byteLength(line) <= 75));
  const lines = text.replaceAll("\r\n ", "").split("\r\n");
  for (const line of ["DTSTART:20310517T074500", `URL:${address}`, `SUMMARY:a\\, b\\; ${"é".repeat(60)}`]) assert.ok(lines.includes(line), line);
});
