import assert from "node:assert/strict";
import { register } from "node:module";
import test from "node:test";

register("../../support/page_imports.js", import.meta.url);
const page = (name) => import(`../../../src/strooplab/web/published/page/${name}.js`);
const { allot, BadAddress, readAddress, readProlific } = await page("address");
const { localTime } = await page("session_runner");

const study = { name: "s", groups: ["A", "B"], deals: Array(32), balanced_after: 8, animals: ["Fox"] };

test("an address gives the code, the number and the group, however they are spelt", () => {
  assert.deepEqual(readAddress("?Code=+Zoe%CC%88+B&NUMBER=007&group=b&utm=x", study), {
    participant: "Zoë B",
    number: 7,
    group: "B",
  });
  assert.deepEqual(readAddress("?PROLIFIC_PID=5f3&code=", study), { participant: "5f3" });
  assert.deepEqual(readAddress("?group=7b", { groups: [] }), {});
});

test("a value that would spoil the result is refused before the first trial", () => {
  const codes = ["{{%25PROLIFIC_PID%25}}", "%SURVEY_CODE%", "[SONA_ID]", "XXXX", "=1%2B1", "a%09b", "a%C2%A0b", "x".repeat(65)].map((code) => `code=${code}`);
  for (const query of [...codes, "number=0", "number=1.5", "group=C"]) {
    assert.throws(() => readAddress(query, study), BadAddress, query);
  }
  assert.throws(() => readAddress("", { ...study, needs_group: true }), /group/);
});

test("a code in another part of the link is read if that is named, and never ignored", () => {
  const sona = { ...study, id_parameter: "ID" };
  assert.deepEqual(readAddress("?id=4711&code=course", sona), { participant: "4711" });
  assert.throws(() => readAddress("?code=Ann", sona), /ID/);
  for (const part of ["id", "SONA_ID", "participant_id", "survey_code"]) {
    assert.throws(() => readAddress(`?${part}=4711`, study), { text: "unread_code" });
  }
  assert.deepEqual(readAddress("?id=7&code=Ann", study), { participant: "Ann" });
  assert.deepEqual(readAddress("?fbclid=7&utm_id=1", study), {});
});

test("Prolific's parameters are kept, and each must have been filled in", () => {
  assert.deepEqual(readProlific("?prolific_pid=a&STUDY_ID=b&SESSION_ID=c&x=d"), { PROLIFIC_PID: "a", STUDY_ID: "b", SESSION_ID: "c" });
  assert.deepEqual(readProlific("?session_id=secret"), {});
  assert.throws(() => readProlific("?PROLIFIC_PID=a&STUDY_ID={{%STUDY_ID%}}"), /STUDY_ID/);
});

test("numbers take the deals in turn, and a named group overrules the number's", () => {
  assert.deepEqual([1, 2, 32, 33].map((number) => allot({ number }, study).deal), [0, 1, 31, 0]);
  assert.deepEqual([1, 2, 3].map((number) => allot({ number, group: "B" }, study).deal), [1, 1, 3]);
});

test("a code keeps its place in the cycle on every visit, and gets a new sequence", () => {
  const deals = [0, 1, 2, 3].map((visits) => allot({ participant: "Ann" }, study, visits).deal);
  assert.equal(new Set(deals).size, 4);
  assert.equal(new Set(deals.map((deal) => deal % 8)).size, 1);
});

test("codes that are much alike are spread evenly over the deals", () => {
  const counts = Array(32).fill(0);
  for (let i = 0; i < 3200; i++) counts[allot({ participant: `P${i}` }, study).deal]++;
  const chiSquared = counts.reduce((sum, count) => sum + (count - 100) ** 2 / 100, 0);
  assert.ok(chiSquared < 61, `${chiSquared}`); // p = .001
});

test("a time is the device's own, with its zone", () => {
  const date = new Date("2031-05-17T01:00:00Z");
  process.env.TZ = "America/St_Johns";
  assert.equal(localTime(date), "2031-05-16T22:30:00.000-02:30");
  process.env.TZ = "Asia/Kathmandu";
  assert.equal(localTime(date), "2031-05-17T06:45:00.000+05:45");
});
