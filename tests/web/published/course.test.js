// Practice rounds and questions, on the cases that test_course_twin.py gives to Python.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { register } from "node:module";
import test from "node:test";

register("../../support/page_imports.js", import.meta.url);
const page = (name) => import(`../../../src/strooplab/web/published/page/${name}.js`);
const { Course } = await page("course");
const { SessionRunner } = await page("session_runner");
const { answerTo } = await import("../../../src/strooplab/web/common/static/steps.js");
const cases = JSON.parse(readFileSync(new URL("course_cases.json", import.meta.url)));

/** A runner whose person makes these choices. `notices` counts what they are given to read. */
function choosing(choices) {
  const left = [...choices];
  const page = { stage: { choose: async () => left.shift() }, view: { screenKind: () => ({}) } };
  const layouts = { load: async () => ({ scenes: [], deals: [{ colour_check: [] }] }) };
  const runner = new SessionRunner({ ...page, layouts }, { facts: {}, deal: 0 }, () => {});
  return Object.assign(runner, { notices: 0, read: async () => runner.notices++ });
}

test("practice is repeated until it is passed or its rounds are used", () => {
  for (const { enough, right, rounds } of cases.practice) {
    const block = (phase) => ({ task: 0, phase, enough, displays: [0, 0, 0, 0] });
    const blocks = ["practice", "practice", "practice", "test"].map(block);
    const study = { parts: ["stroop"], displays: [{ right: { red: [true] } }], deals: [{ blocks }] };
    const records = right.flatMap((count) => [0, 1, 2, 3].map((i) => ({ answer: i < count ? "red" : "", call_ms: null })));
    const phases = new Course(study, null, 0, records).blocks.map(({ phase }) => phase);
    assert.deepEqual(phases, [...Array(rounds).fill("practice"), "test"]);
  }
});

test("a number is typed", async () => {
  for (const { choices, answer, digits = 3 } of cases.typed_numbers) {
    const fitted = { value: { scenes: [{ shapes: [] }] } };
    const question = { kind: "number", scene: 0, typed: 0, digits };
    assert.equal(await answerTo(choosing(choices).stage, fitted, () => question), answer);
  }
});

test("the colour check is passed with no miss", async () => {
  for (const { odd, choices, passed } of cases.colour_checks) {
    const runner = choosing(choices);
    await runner.checkColours(odd.map((place) => [["red", "blue"], place]));
    assert.equal(runner.notices === 0, passed);
  }
});
