// Claiming places and sending lines, against servers that are only objects.

import assert from "node:assert/strict";
import { register } from "node:module";
import test from "node:test";

register("../../support/page_imports.js", import.meta.url);
const page = (name) => import(`../../../src/strooplab/web/published/page/${name}.js`);
const { freeNumber, keyOf, written } = await page("places");
const { Sender } = await page("sending");

const design = { groups: ["A", "B"], balanced_after: 8 };
const MINUTE = 60_000;
const when = { now: 100 * MINUTE, idleMs: 20 * MINUTE };
const tick = () => new Promise(setImmediate);

function cellsOf(places) {
  return [...Array(8).keys()].map((cell) => places.filter(({ number }) => (number - 1) % 8 === cell).length);
}

test("two hundred who begin at once get the numbers up to two hundred", async (t) => {
  t.mock.method(globalThis, "setTimeout", (then) => setImmediate(then));
  const [data, state] = [{}, { version: 0, refused: 0 }];
  const batch = {
    getAll: () => ({ ...data }),
    async set(key, value) {
      const { version } = state;
      await tick();
      if (version !== state.version) throw new Error(++state.refused);
      [data[key], state.version] = [value, version + 1];
    },
  };
  const claim = (_, entries) => ({ number: freeNumber(entries, design, when), seen: when.now });
  const places = await Promise.all([...Array(200).keys()].map((i) => written(batch, keyOf(`P${i}`), claim)));
  assert.deepEqual(places.map(({ number }) => number).sort((a, b) => a - b), [...Array(200).keys()].map((i) => i + 1));
  assert.ok(state.refused > 200);
});

test("whoever drops out, the finishers fill the cells evenly", () => {
  const places = [];
  for (let i = 0, finished = 0; finished < 200; i++) {
    const number = freeNumber(places, design, when);
    const sessions = Number(i % (number % 2 ? 3 : 7) > 0); // more of group A give up
    places.push({ number, sessions, seen: 0 });
    finished += sessions;
  }
  assert.deepEqual(cellsOf(places.filter(({ sessions }) => sessions)), Array(8).fill(25));
});

test("a place is held for its time, and a quiet person's is the first to be doubled", () => {
  const next = (count, minutes) => {
    const places = [...Array(count).keys()].map((i) => ({ number: i + 1, sessions: Number(i !== 2), seen: when.now - minutes * MINUTE }));
    return freeNumber(places, design, when);
  };
  assert.deepEqual([next(7, 19), next(8, 21), next(8, 10)], [8, 3, 11]);
  assert.equal(freeNumber([{ number: 2, sessions: 1 }, "a note"], design, { ...when, group: "B" }), 4);
});

test("a channel that is down gives no place", async () => {
  assert.equal(await written({ getAll: () => ({}), set: () => Promise.reject() }, "p", () => ({}), 0), null);
});

test("a request starts only when asked for, and what was refused comes again", async () => {
  const blocks = [{ task: 0, phase: "test", displays: [0, 0, 0] }];
  const study = { parts: ["stroop"], displays: [{ stimulus: {}, right: {} }], deals: [{ facts: {}, blocks }] };
  const session = { id: "1", participant: "Zoë", deal: 0, facts: { session: "now" }, records: [], tries: [] };
  const requests = [];
  const append = (text) => new Promise((resolve, reject) => requests.push({ text, resolve, reject }));
  const sender = new Sender(study, session, { trials: 0, notes: {} }, append);
  const answer = () => {
    session.records.push({ answer: "", rt_ms: null, call_ms: null, onset_ms: 0, planned_onset_ms: 0, duration_ms: null });
    Object.assign(sender, { hasNews: true, notBefore: 0 }).send();
  };
  const keys = () => requests.map(({ text }) => text.trim().split("\n").map((line) => JSON.parse(line).key));
  answer();
  answer();
  requests[0].reject();
  await tick();
  assert.deepEqual(keys(), [["start", 0]]);
  answer();
  assert.ok(!sender.isDone);
  requests[1].resolve();
  await tick();
  sender.send();
  assert.deepEqual(keys()[1], ["start", "total", 0, 1, 2]);
  assert.ok(sender.isDone && requests.length === 2 && requests[0].text.includes("Zo\\u00eb"));
});
