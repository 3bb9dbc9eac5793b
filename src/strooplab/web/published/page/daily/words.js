// Texts, numbers and dates in the page's language.

import { filled } from "../headline.js";

const DIGITS = { rt: 0, score: 0, speed: 2 };

/** A cost as the number that people are shown. */
export const shown = (measure, cost) => ({ rt: cost, score: 0 - cost, speed: 1000 / cost })[measure];

/** A score that is `faster` than usual is called better, and one that is `slower` worse. */
const wordFor = (measure, verdict) => (measure === "score" && { faster: "better", slower: "worse" }[verdict]) || verdict;

/** A range's rounded ends. If the value lies outside them, it still does once it is rounded. The twin is in text/numbers.py. */
export function endsBeside(value, ends, digits) {
  const rounded = (number) => Number(number.toFixed(digits));
  const [low, high, step] = [Math.min(...ends), Math.max(...ends), 10 ** -digits];
  const [least, most] = [value < low ? rounded(value) + step : -Infinity, value > high ? rounded(value) - step : Infinity];
  return [low, high].map((end) => rounded(Math.min(Math.max(end, least), most)));
}

export class Words {
  /** `texts` are by "table.key". Dates are written as the device's own region does, if it speaks the language. */
  constructor(texts, language) {
    this.texts = texts;
    this.locale = navigator.languages.find((tag) => tag.split("-")[0] === language) ?? (/^[a-z]{2,3}$/.test(language) ? language : "en");
  }

  /** A name with no table is one of the phone's own. */
  say(name, values = {}) {
    const text = this.texts[name.includes(".") ? name : `phone_diary.${name}`];
    // French has a space beside these signs, at which no line may end.
    return filled(text.replace(/ ([:?!»%])/g, "\u00a0$1").replaceAll("« ", "«\u00a0"), values);
  }

  number(value, digits = 0) {
    if (!Number.isFinite(value)) return "–";
    const options = { minimumFractionDigits: digits, maximumFractionDigits: digits, useGrouping: false };
    return (Number(value.toFixed(digits)) || 0).toLocaleString(this.locale, options).replace("-", "−");
  }

  percent(share) {
    return Number.isFinite(share) ? share.toLocaleString(this.locale, { style: "percent" }) : "–";
  }

  figure(measure, cost) {
    return this.number(shown(measure, cost), DIGITS[measure]);
  }

  unit(measure) {
    return { rt: "ms", score: this.say("clock.unit"), speed: "/s" }[measure];
  }

  date(session, weekday) {
    const year = session.slice(0, 4) === String(new Date().getFullYear()) ? undefined : "numeric";
    return new Date(`${session.slice(0, 10)}T12:00`).toLocaleDateString(this.locale, { weekday, day: "numeric", month: "short", year });
  }

  /** Of a reviewed day, or why it has none. */
  verdict({ reason, measure, verdict, clear }) {
    const name = reason || `track.${clear ? "clearly_" : ""}${wordFor(measure, verdict)}`;
    return this.say(name.replace("-", "_"));
  }

  range({ measure, cost, low: lowCost, high: highCost }) {
    const [own, ...ends] = [cost, lowCost, highCost].map((each) => shown(measure, each));
    const [low, high] = endsBeside(own, ends, DIGITS[measure]).map((end) => this.number(end, DIGITS[measure]));
    return this.say("usual_range", { low, high, unit: this.unit(measure) });
  }

  /** An experiment's answer, and its interval. A speed's is in the ms that go with it. */
  answer({ experiment: { tag }, effect }, measure) {
    if (!effect) return [this.say("no_answer", { tag })];
    const [sign, digits, unit, unclear] = measure === "score" ? [-1, 1, this.unit(measure), "unclear_score"] : [1, 0, "ms", "unclear"];
    const name = effect.clear ? wordFor(measure, effect.size > 0 ? "slower" : "faster") : unclear;
    const size = this.number(Math.abs(effect.size), digits);
    const ends = endsBeside(0, [sign * effect.low, sign * effect.high], digits);
    const [low, high] = ends.map((end) => `${end > 0 ? "+" : ""}${this.number(end, digits)}`);
    return [this.say(`track.answer_${name}`, { tag, ms: size, points: size }), this.say("interval", { low, high, unit })];
  }
}
