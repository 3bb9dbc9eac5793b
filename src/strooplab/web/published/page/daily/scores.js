// A result's figures, and whether it can count. This is the twin of session_scores.py, vigilance.py and diary.py in
// analysis/trend/, and tests/web/published/day_cases.json holds both to the same results.

import { drawnBy } from "../address.js";
import { isKept, scoreOf } from "../headline.js";
import { sum } from "./verdict.js";

export const LONGEST_BREAK_MS = 3_600_000;
const [LAPSE_FACTOR, MIN_RTS] = [2, 5];
const [VIGILANCE, FALSE_START_MS, LAPSE_MS, TIMEOUT_MS] = ["pvt", 100, 355, 30_000];

export const mean = (values) => sum(values) / values.length;
const isSimple = (trial) => trial.condition === "simple";
const isFalseStart = ({ rt_ms, flags }) => (rt_ms !== null && rt_ms < FALSE_START_MS) || flags.includes("early-press");

function variance(values) {
  const middle = mean(values);
  return sum(values, (value) => (value - middle) ** 2) / (values.length - 1);
}

export function median(values) {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[sorted.length >> 1] + sorted[(sorted.length - 1) >> 1]) / 2;
}

/** What a study, as results store it, is judged by: its `measure`, its task's `variant`, and any `points`. */
export function taskOf({ protocol, variants }) {
  const own = protocol.part.filter((_, i) => variants[i].game !== "simple");
  const variant = [...new Set((own.length ? own : protocol.part).map((part) => part.variant))].sort().join("+");
  if (own.length === 1 && own[0].points && own[0].time_limit_s) return { measure: "score", variant, points: own[0].points };
  return { measure: variant === VIGILANCE ? "speed" : "rt", variant };
}

/** A trial has `variant`, `phase`, `condition`, `correct`, `rt_ms` and `flags`. What is not known is NaN. */
export function scoresOf(trials, { measure, variant, points }, rules) {
  const scored = trials.filter(({ phase, flags }) => phase === "test" && !rules.faults.some((flag) => flags.includes(flag)));
  if (measure === "speed") return vigilanceScores(scored.filter(({ flags }) => !flags.includes("page-hidden")));
  const [simple, rest] = [scored.filter(isSimple), scored.filter((trial) => !isSimple(trial))];
  const [reactions, task] = [simple, trials.every(isSimple) ? simple : rest].map((own) => speedOf(own, rules));
  const scores = {
    task_rt_ms: mean(task.rts),
    task_variance: variance(task.rts),
    task_rts: task.rts.length,
    accuracy: task.accuracy,
    simple_rt_ms: mean(reactions.rts),
    lapses: reactions.lapses + (rest.length ? task.lapses : 0),
    false_starts: trials.some(isSimple) ? simple.filter(isFalseStart).length : NaN,
  };
  if (!points) return scores;
  const count = trials.filter((trial) => trial.variant === variant && trial.phase === "test").length;
  const [score, most, least] = [scoreOf(trials, variant, points), count * points.right, count * points.wrong];
  return { ...scores, score, score_variance: ((most - score) * (score - least)) / count, most_score: Math.max(most, count) };
}

function speedOf(trials, rules) {
  const honest = trials.filter((trial) => !(isSimple(trial) && isFalseStart(trial)));
  const kept = honest.filter((trial) => isKept(trial, rules)).map((trial) => trial.rt_ms);
  const limit = LAPSE_FACTOR * median(kept);
  const rts = kept.filter((rt) => rt <= limit);
  const isLost = (trial) =>
    trial.rt_ms === null ? !trial.correct : trial.rt_ms > rules.high_ms && isKept(trial, { ...rules, high_ms: Infinity });
  const accuracy = honest.filter((trial) => trial.correct).length / trials.length;
  return { rts, accuracy, lapses: kept.length - rts.length + trials.filter(isLost).length };
}

function vigilanceScores(trials) {
  const honest = trials.filter((trial) => !isFalseStart(trial));
  const speeds = honest.map((trial) => 1000 / (trial.rt_ms ?? TIMEOUT_MS));
  const answered = honest.filter((trial) => trial.rt_ms !== null).length;
  return {
    task_rt_ms: 1000 / mean(speeds),
    task_variance: variance(speeds) * (1000 / mean(speeds) ** 2) ** 2,
    task_rts: answered,
    accuracy: answered / trials.length,
    lapses: trials.filter((trial) => (trial.rt_ms ?? TIMEOUT_MS) >= LAPSE_MS).length,
    false_starts: trials.length - honest.length,
  };
}

/** What the vigilance test shows after a trial: its RT, or null for a false start. */
export const reactionOf = (record) => (isFalseStart(record) ? null : (record.rt_ms ?? TIMEOUT_MS));

/** Scores results by the tables of this page's `studies`. A result does not say which answers were right. */
export class Scorer {
  constructor(studies) {
    [this.rules, this.setupKeys, this.displays] = [studies[0].headline_rules, studies[0].diary.setup_keys, new Map()];
    for (const { deals, displays, parts } of studies) {
      const seen = new Map(deals.flatMap(({ blocks }) => blocks.flatMap((block) => block.displays.map((at) => [at, block.task]))));
      for (const [at, task] of seen) this.displays.set(stimulusKey(parts[task], displays[at].stimulus), displays[at]);
    }
  }

  /** What the diary keeps of a result. `unfit` says why it cannot count, or is empty. */
  dayOf(result) {
    const task = taskOf(result.study);
    const day = { session: result.session, measure: task.measure, variant: task.variant };
    const trials = this.trialsOf(result);
    // The page was published anew, with a task that knows nothing of these stimuli.
    if (trials.some((trial) => !trial.condition)) return { ...day, setup: "", scores: {}, unfit: "unscored" };
    const scores = scoresOf(trials, task, this.rules);
    return { ...day, setup: this.setupOf(result, trials), scores, unfit: whyUnfit(result, scores) };
  }

  trialsOf({ study, blocks, cut = [], trials }) {
    const places = blocks.flatMap(([part, phase, size], block) => Array(size).fill({ part, phase, isCut: cut.includes(block) }));
    return places.flatMap(({ part, phase, isCut }, i) => {
      const { variant } = study.protocol.part[part];
      const { condition, right } = this.displays.get(stimulusKey(variant, trials.stimulus[i])) ?? {};
      const correct = right?.[trials.answer[i]]?.[Number(trials.call_ms[i] !== null)] === true;
      return isCut ? [] : { variant, phase, condition, correct, rt_ms: trials.rt_ms[i], flags: trials.flags[i], input: trials.input[i] };
    });
  }

  /** A name that differs if the device, the way of answering or the protocol does. */
  setupOf({ diary, dealt, study: { protocol } }, trials) {
    const own = trials.filter((trial) => trial.phase === "test" && (!isSimple(trial) || trials.every(isSimple)));
    const uses = (input) => own.filter((trial) => trial.input === input).length;
    const [input] = ["keyboard", "mouse", "touch"].sort((a, b) => uses(b) - uses(a));
    const settings = protocol.part.map((part) => this.setupKeys.map((key) => part[key] ?? protocol[key]));
    return `${diary}/${input}/${drawnBy(JSON.stringify([dealt.key_mapping, settings]))}`;
  }
}

/** The deadline and the language change no answer's verdict. */
function stimulusKey(variant, stimulus) {
  const idle = ["deadline_ms", "extra", ...("item_condition" in stimulus ? [] : ["shown"])];
  return JSON.stringify([variant, Object.entries(stimulus).filter(([name]) => !idle.includes(name)).sort()]);
}

function whyUnfit(result, scores) {
  if (!isFinished(result)) return "stopped";
  const resumed = (result.resumes ?? []).map(({ at }) => Date.parse(at) - Date.parse(result.session));
  if ([...resumed, ...result.trials.step_ms].some((ms) => ms > LONGEST_BREAK_MS)) return "resumed";
  return scores.task_rts < MIN_RTS ? "too-few" : "";
}

function isFinished({ study: { protocol }, dealt, blocks, cut = [], steps = [] }) {
  const isDue = ({ group }) => !group || group === dealt.group;
  const done = (part) => sum(blocks.filter(([own, phase], i) => own === part && phase === "test" && !cut.includes(i)), (block) => block[2]);
  const hasTrials = (part, i) => !isDue(part) || done(i) >= (part.time_limit_s ? 1 : part.trials);
  return protocol.part.every(hasTrials) && steps.length >= (protocol.steps ?? []).filter(isDue).length;
}
