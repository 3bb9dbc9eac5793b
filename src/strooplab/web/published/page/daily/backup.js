// The backup: JSON with a line for each day. It is stored data, and tests/frozen/ has one of each format.
// `strooplab collect` reads it too, since it finds the days' codes in any text.

import { codeOf, resultIn } from "../packing.js";
import { dayIn } from "./diary.js";
import { tagOf } from "./tags.js";

const FORMAT = 1;
export const MOST_BYTES = 20_000_000;
const CODE = /STROOPLAB1CODE[A-Z2-7\s]+0END/g;
const TIME = /^\d{4}-\d\d-\d\dT[\d:.]+[+-]\d\d:\d\d$/;
const UNFIT = ["", "stopped", "resumed", "too-few", "unscored"];

/** Its message is the name of the text that says why. */
export class BadBackup extends Error {}

/** A day whose code has all that was decided after the test, so that `collect` learns of it. */
async function complete({ session, measure, variant, setup, unfit, scores, tags, left_out, edited, experiment, code }) {
  const later = { tags, left_out, edited, experiment };
  const own = code && (edited || experiment) ? await codeOf({ ...(await resultIn(code)), ...later }) : code;
  return { session, measure, variant, setup, unfit, scores, ...later, code: own };
}

export async function backupOf({ device, experiment = null, days }, participant, note) {
  const head = JSON.stringify({ strooplab_backup: FORMAT, note, participant, device, experiment });
  const lines = (await Promise.all(days.map(complete))).map((day) => JSON.stringify(day));
  return `${head.slice(0, -1)},"days":[\n${lines.join(",\n")}\n]}\n`;
}

/** The `participant`, `device`, `experiment` and `days` in a backup, or in a copy that the first releases saved. */
export async function readBackup(text, scorer) {
  const isBackup = text.slice(0, 100).includes('"strooplab_backup"');
  if (!isBackup && !text.match(CODE)) throw new BadBackup("no_backup");
  const backup = await (isBackup ? parsed(text) : ofCodes(text, scorer)).catch(() => null);
  if (backup?.strooplab_backup > FORMAT) throw new BadBackup("newer_backup");
  if (!isWhole(backup)) throw new BadBackup("damaged_backup");
  return backup;
}

const parsed = async (text) => JSON.parse(text.trim());

async function ofCodes(text, scorer) {
  const codes = text.match(CODE).map((code) => code.replace(/\s/g, ""));
  if (codes.length !== text.split("STROOPLAB1CODE").length - 1) return null;
  const { participant, diary } = await resultIn(codes[codes.length - 1]);
  return { participant, device: diary, experiment: null, days: await Promise.all(codes.map((code) => dayIn(code, scorer))) };
}

const isText = (value, pattern = /^/) => typeof value === "string" && pattern.test(value);
const isTime = (value) => isText(value, TIME) && !isNaN(Date.parse(value));
const isTag = (value) => isText(value) && tagOf(value, "") === value;
const isAll = (...checks) => checks.every(Boolean);

const isWhole = (backup) =>
  Array.isArray(backup?.days) &&
  isAll(isText(backup.participant), isText(backup.device, /^[0-9a-f]{8,32}$/), isExperiment(backup.experiment), backup.days.every(isDay));

const isExperiment = (own) =>
  own === null ||
  (Boolean(own) && isAll(isTag(own.tag), isText(own.variant), isTime(own.began), isText(own.schedule, /^[01]+$/), Number.isInteger(own.day), isText(own.over)));

function isDay(day) {
  if (!day?.scores || !Array.isArray(day.tags)) return false;
  const { session, measure, variant, setup, unfit, scores, tags, edited, experiment, code } = day;
  const needed = measure === "score" ? ["score", "score_variance", "most_score"] : ["task_rt_ms", "task_variance", "task_rts"];
  return isAll(
    isTime(session) && (edited === null || isTime(edited)),
    ["rt", "score", "speed"].includes(measure) && UNFIT.includes(unfit),
    isText(variant) && isText(setup) && isText(code, /^(STROOPLAB1CODE[A-Z2-7]+0END)?$/),
    Object.values(scores).every((value) => value === null || typeof value === "number"),
    unfit || needed.every((name) => Number.isFinite(scores[name])),
    tags.every(isTag) && isExperiment(experiment),
  );
}
