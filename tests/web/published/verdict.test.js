import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";

import { judged } from "../../../src/strooplab/web/published/page/daily/verdict.js";

for (const { name, sessions, judged: due } of JSON.parse(readFileSync(new URL("verdict_cases.json", import.meta.url)))) {
  test(name, () => {
    const sessionAt = (i) => Object.entries(sessions).map(([key, values]) => [key, Array.isArray(values) ? values[i] : values]);
    const found = judged(sessions.day.map((_, i) => Object.fromEntries(sessionAt(i))));
    const { verdict, ...figures } = due;
    assert.deepEqual(found.map((each) => (each.clear ? `clearly ${each.verdict}` : each.verdict)), verdict);
    for (const [key, values] of Object.entries(figures)) {
      const own = found.filter((each) => key in each).map((each) => each[key]);
      assert.equal(own.length, values.length);
      values.forEach((value, i) => assert.ok(Math.abs(own[i] - value) < 1e-3, `${key} ${i}: ${own[i]} is not ${value}`));
    }
  });
}
