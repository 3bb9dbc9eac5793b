import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";

import { headlinesOf, scoreOf, scoreWordsOf } from "../../../src/strooplab/web/published/page/headline.js";

const read = (name) => JSON.parse(readFileSync(new URL(name, import.meta.url)));
const [{ texts, sessions }, { rules }] = [read("score_cases.json"), read("headline_cases.json")];

for (const { name, trials, points, best, words } of sessions) {
  test(name, () => {
    const each = trials.flatMap((group) => group.rts_ms.map((rt_ms) => ({ ...group, variant: "stroop", rt_ms })));
    const score = scoreOf([...each, { ...each.at(-1), variant: "another" }], "stroop", points);
    const { figure, interval, details } = scoreWordsOf(score, best, headlinesOf(each, rules)[0], texts);
    assert.deepEqual({ figure, interval, details }, words);
  });
}
