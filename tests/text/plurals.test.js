// The start page's plurals, on the cases that test_plurals.py gives to Python.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";

import { t, useTexts } from "../../src/strooplab/home/page/texts.js";

test("a count picks its form", () => {
  for (const { language, text, said } of JSON.parse(readFileSync(new URL("plural_cases.json", import.meta.url)))) {
    useTexts({ [language]: { text } }, [language]);
    for (const [n, due] of Object.entries(said)) assert.equal(t("text", { n: Number(n) }), due);
  }
});
