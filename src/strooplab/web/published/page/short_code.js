// Packs the answers alone into the short code that published/short_codes.py describes and reads.

import { framed } from "./packing.js";

const [WHOLE, WORD, LIST, TABLE, SPELT] = [0, 1, 2, 3, 4];

function number(value) {
  return value < 128 ? [value] : [128 + (value % 128), ...number(Math.floor(value / 128))];
}

/** Any JSON value. `words` are those that both sides know by their place. */
function packed(value, words) {
  const head = (kind, size) => number(8 * size + kind);
  const all = (values) => values.flatMap((each) => packed(each, words));
  if (words.includes(value)) return head(WORD, words.indexOf(value));
  if (Number.isInteger(value) && value >= 0) return head(WHOLE, value);
  if (Array.isArray(value)) return [...head(LIST, value.length), ...all(value)];
  if (typeof value === "object") {
    const entries = Object.entries(value).filter(([, own]) => own !== undefined);
    return [...head(TABLE, entries.length), ...all(entries.flat())];
  }
  const text = new TextEncoder().encode(JSON.stringify(value));
  return [...head(SPELT, text.length), ...text];
}

/** The values that occur, and each value's place among them. */
function tallied(values) {
  const texts = values.map((value) => JSON.stringify(value));
  const distinct = [...new Set(texts)];
  return [distinct.map((text) => JSON.parse(text)), texts.map((text) => distinct.indexOf(text))];
}

const divisor = (a, b) => (b ? divisor(b, a % b) : a);

/** Exact to the microsecond, in steps as large as this browser's clock allows. */
function times(column) {
  const micro = column.map((ms) => (ms === null ? null : Math.round(ms * 1000)));
  const unit = micro.reduce((found, own) => divisor(found, own ?? 0), 0) || 1;
  const numbers = [unit];
  micro.forEach((own, i) => {
    if (own !== null) numbers.push(1 + own / unit);
    else if (micro[i - 1] === null) numbers[numbers.length - 1]++;
    else numbers.push(0, 1);
  });
  return numbers.flatMap(number);
}

function checksum(bytes) {
  let sum = ~0;
  for (const byte of bytes) {
    sum ^= byte;
    for (let bit = 0; bit < 8; bit++) sum = (sum >>> 1) ^ (sum & 1 ? 0xedb88320 : 0);
  }
  return [24, 16, 8, 0].map((shift) => (~sum >>> shift) & 255);
}

/** `blocks` are the course's that were begun, and `trials` the columns of the long result. */
export function shortCodeOf(study, session, blocks, trials) {
  const [answers, answer] = tallied(trials.answer);
  const [manners, manner] = tallied(trials.input.map((input, i) => [input, trials.timestamp[i], trials.flags[i], trials.dropped_frames[i]]));
  const played = blocks.map(({ place, done, cut }) => [place, done, Boolean(cut)]);
  const { deal, participant, fromAddress, facts } = session;
  const bytes = [
    ...`${session.page}${session.id}`.match(/../g).map((pair) => parseInt(pair, 16)),
    ...packed([study.version, deal, session.number, participant, fromAddress, facts, played, answers, manners], study.short_words),
    ...answer.flatMap((own, i) => number(manner[i] * answers.length + own)),
    ...[trials.rt_ms, trials.call_ms, trials.apart_ms].flatMap(times),
  ];
  return framed(2, [...bytes, ...checksum(bytes)]);
}
