// An experiment on oneself. This is the twin of analysis/trend/experiments.py and experiments/design/self_experiment.py,
// and tests/web/published/day_cases.json holds both to the same results.

import { criticalT } from "../headline.js";
import { mean } from "./scores.js";
import { sum } from "./verdict.js";

const [BLOCK, LONGEST] = [4, 80];
const BLOCKS = ["0011", "0101", "0110", "1001", "1010", "1100"];
const [SOUGHT, FEWEST_DAYS, MOST_DAYS, FIRST_GUESS, GUESS_UNTIL, Z_SUM] = [0.05, 16, 60, 32, 8, 1.96 + 0.84];

export const isWith = ({ schedule }, day) => schedule[day - 1] === "1";

/** As store/diary/experiment.py has it. Its first day is the next one. */
export function newExperiment(tag, variant, began) {
  const blocks = Array.from({ length: LONGEST / BLOCK }, () => BLOCKS[Math.floor(Math.random() * BLOCKS.length)]);
  return { format: 1, tag, variant, began, schedule: blocks.join(""), day: 0, over: "" };
}

/** The days that were taken while this experiment was on. */
export const daysIn = ({ began }, days) => days.filter((day) => day.experiment?.began === began);

const isNumbered = (day) => day.experiment.day > 0 && day.unfit !== "stopped";

/** Which of its days a test at this time is, or 0. A day off uses up none. */
export function dayAt(experiment, days, time) {
  const last = daysIn(experiment, days).filter(isNumbered).pop();
  const day = (last?.experiment.day ?? 0) + Number(time.slice(0, 10) !== (last?.session ?? experiment.began).slice(0, 10));
  return experiment.over || day > experiment.schedule.length ? 0 : day;
}

/** How many `days` count, how many are still needed, the next one's lot, and any `effect`. The days are reviewed ones. */
export function stateOf(experiment, days) {
  const taken = daysIn(experiment, days).filter(isNumbered);
  const usable = taken.filter((day) => !day.reason);
  const counted = usable.filter((day) => usable.find((first) => first.experiment.day === day.experiment.day) === day);
  const last = Math.max(0, ...taken.map((day) => day.experiment.day));
  const strata = counted.map((day) => `${Math.floor((day.experiment.day - 1) / BLOCK)} ${day.setup}`);
  const [costs, dealt] = [counted.map((day) => day.cost), counted.map((day) => Number(isWith(experiment, day.experiment.day)))];
  const more_days = experiment.over ? 0 : Math.min(moreDays(costs, strata, last), experiment.schedule.length - last);
  const effect = more_days || experiment.over === "ended" ? null : tagEffect(costs, dealt, strata);
  return { experiment, days: counted.length, more_days, next_with: more_days ? isWith(experiment, last + 1) : null, effect };
}

const centred = (values, strata) => values.map((value, i) => value - mean(values.filter((_, j) => strata[j] === strata[i])));
const dot = (a, b) => sum(a.map((value, i) => value * b[i]));

function moreDays(costs, strata, lastDay) {
  const [apart, df] = [centred(costs, strata), costs.length - new Set(strata).size];
  const planned = (4 * (dot(apart, apart) / df) * Z_SUM ** 2) / (SOUGHT * Math.max(Math.abs(mean(costs)), 1)) ** 2;
  const needed = costs.length >= GUESS_UNTIL && df ? Math.ceil(planned) : FIRST_GUESS;
  const short = Math.max(Math.min(Math.max(needed, FEWEST_DAYS), MOST_DAYS) - costs.length, 0);
  return Math.ceil((lastDay + short) / BLOCK) * BLOCK - lastDay;
}

function tagEffect(costs, dealt, strata) {
  const [x, y, df] = [centred(dealt, strata), centred(costs, strata), costs.length - new Set(strata).size - 1];
  if (df < 2 || !dot(x, x)) return null;
  const size = dot(x, y) / dot(x, x);
  const left = y.map((value, i) => value - size * x[i]);
  const margin = criticalT(df) * Math.max(Math.sqrt(dot(left, left) / df / dot(x, x)), 1e-9);
  return { size, low: size - margin, high: size + margin, clear: Math.abs(size) > margin };
}
