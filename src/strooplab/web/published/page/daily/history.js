// What the days say together: their verdicts, the streak and the best. The last two are the twins of
// analysis/trend/streaks_and_bests.py, with their cases in tests/web/published/day_cases.json.

import { median } from "./scores.js";
import { costOf, judged } from "./verdict.js";

const [MIN_ACCURACY, CARELESS, LATELY] = [0.85, 0.1, 30];

/** The number of the date on the clock of whoever took the test. */
export const dayNumber = (session) => Date.parse(session.slice(0, 10)) / 86_400_000;

export const counts = (day) => !day.reason;
export const isAlike = (a, b) => a.measure === b.measure && a.setup === b.setup;

/** Each stored day with its scores, its `cost`, and its verdict or else the `reason` why it is left out. */
export function reviewed(stored) {
  const days = stored.map((day) => ({ ...day, ...day.scores, day: dayNumber(day.session), reason: day.unfit || (day.left_out ? "discarded" : "") }));
  const setups = new Map();
  for (const day of days) {
    day.cost = day.unfit === "stopped" || day.unfit === "too-few" ? NaN : (costOf(day) ?? NaN);
    const key = `${day.measure} ${day.setup}`;
    if (counts(day)) (setups.get(key) ?? setups.set(key, []).get(key)).push(day);
  }
  for (const own of setups.values()) judged(own).forEach((verdict, i) => Object.assign(own[i], verdict));
  return days;
}

/** `numbers` are those of the days that count, and `today` is one too. */
export function streakOf(numbers, today) {
  const found = { days: 0, longest: 0, future: 0 };
  let [run, last] = [0, NaN];
  for (const day of [...new Set(numbers)].sort((a, b) => a - b)) {
    [run, last] = [day === last + 1 ? run + 1 : 1, day];
    found.longest = Math.max(found.longest, run);
    if (Math.abs(day - today) <= 1) found.days = run;
    if (day - today > 1) found.future++;
  }
  return found;
}

/** Of days that count and are alike. In a tie, it is the first. */
export function bestOf(days) {
  const careful = days.filter((day) => day.measure === "score" || day.accuracy >= MIN_ACCURACY);
  return careful.reduce((best, day) => (day.cost < best.cost ? day : best), careful[0]);
}

/** Whether errors make the last day's speed doubtful. A score has paid for them already. */
export function isCareless(days) {
  const [earlier, last] = [days.slice(-LATELY - 1, -1), days[days.length - 1]];
  return last.measure !== "score" && last.accuracy < median(earlier.map((day) => day.accuracy)) - CARELESS;
}
