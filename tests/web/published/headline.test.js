import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";

import { headlinesOf, criticalT, wordsOf } from "../../../src/strooplab/web/published/page/headline.js";

const cases = JSON.parse(readFileSync(new URL("headline_cases.json", import.meta.url)));
const near = (value) => JSON.parse(JSON.stringify(value, (_, x) => (typeof x === "number" ? x.toFixed(4) : x)));

for (const { name, trials, cards } of cases.sessions) {
  test(name, () => {
    const each = trials.flatMap((group) => group.rts_ms.map((rt_ms) => ({ ...group, rt_ms })));
    const found = headlinesOf(each, cases.rules).map((card) => {
      const { variant, measure, ms, mean_rt_ms, ci95_ms } = card;
      return { variant, measure, ms, mean_rt_ms, ci95_ms, ...wordsOf(card, { ...cases.texts, measures: {} }) };
    });
    assert.deepEqual(near(found.sort((a, b) => a.variant.localeCompare(b.variant))), near(cards));
  });
}

test("t is as in the tables", () => {
  assert.deepEqual(near([1, 2, 10, 120, 1e5].map(criticalT)), near([12.7062, 4.3027, 2.2281, 1.9799, 1.96]));
});

test("a protocol's own contrast takes the place of the mean RT, with Welch's interval", () => {
  const usual = { variant: "own", phase: "test", condition: "neutral", correct: true, flags: [] };
  const trials = [[500, 520, 540], [600, 640], [680, 10], [900]].flatMap((rts, display) => rts.map((rt_ms) => ({ ...usual, display, rt_ms })));
  const [card, ...others] = headlinesOf(trials, cases.rules, { own: { contrasts: { lists: [[1, [1, 2]], [-1, [0]]] } } });
  assert.deepEqual(near([card.measure, card.ms, card.ci95_ms, others]), near(["lists", 120, [36.892, 203.108], []]));
});
