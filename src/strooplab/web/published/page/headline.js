// The headline result of one session. This is the twin of analysis/results/headlines.py and of HeadlineWords in
// stimuli/headline_result.py, and tests/web/published/headline_cases.json holds both to the same results.

const MEAN_RT = "mean_rt";
const BASELINES = { interference: "neutral", stroop_effect: "congruent" };
const NO_SPREAD = 1e-9;

const sum = (values) => values.reduce((total, value) => total + value, 0);

/**
 * A headline for each variant. A trial has `variant`, `phase`, `condition`, `correct`, `rt_ms` and
 * `flags`. `rules` are the analysis's own limits and lists of flags. A variant that has `contrasts` in
 * `tasks` gets a headline for each of those, by its trials' `display`.
 */
export function headlinesOf(trials, rules, tasks = {}) {
  const scored = trials.filter(({ phase, flags }) => phase === "test" && !rules.faults.some((f) => flags.includes(f)));
  const variants = [...new Set(scored.map((trial) => trial.variant))];
  const plain = scored.every(({ condition }) => ["incongruent", ...Object.values(BASELINES)].includes(condition));
  const effects = Object.keys(BASELINES);
  if (variants.length === 1 && plain) effects.reverse();
  return variants.flatMap((variant) => {
    const own = scored.filter((trial) => trial.variant === variant);
    const contrasts = Object.entries(tasks[variant]?.contrasts ?? {}).map(([measure, cells]) => {
      const terms = cells.map(([sign, displays]) => [sign, own.filter(({ display }) => displays.includes(display))]);
      return [measure, contrast(terms, rules)];
    });
    const figures = contrasts.length ? contrasts : [usualFigure(own, effects, rules)];
    return figures.map(([measure, figure]) => ({ variant, ...headlineOf(own, measure, figure, rules) }));
  });
}

function usualFigure(trials, effects, rules) {
  const of = (condition) => trials.filter((trial) => trial.condition === condition);
  const candidates = effects
    .filter((effect) => of("incongruent").length && of(BASELINES[effect]).length)
    .map((effect) => [effect, contrast([[1, of("incongruent")], [-1, of(BASELINES[effect])]], rules)]);
  return candidates.find(([, { ms }]) => !isNaN(ms)) ?? candidates[0] ?? [MEAN_RT, meanOf(trials, rules)];
}

function headlineOf(trials, measure, figure, rules) {
  const known = (ms) => (isNaN(ms) ? null : ms);
  const se = Math.sqrt(figure.error);
  const margin = se > NO_SPREAD ? criticalT(figure.error ** 2 / figure.welch) * se : null;
  return {
    measure,
    ms: known(figure.ms),
    ci95_ms: margin === null ? null : [figure.ms - margin, figure.ms + margin],
    accuracy: trials.filter((trial) => trial.correct).length / trials.length,
    mean_rt_ms: known(meanOf(trials, rules).ms),
  };
}

export function isKept({ correct, rt_ms, condition, flags }, rules) {
  const low = condition === "simple" ? rules.simple_low_ms : rules.low_ms;
  const timed = rt_ms !== null && condition !== "nogo" && !flags.includes("page-hidden");
  return correct && timed && rt_ms >= low && rt_ms <= rules.high_ms;
}

/** The mean of the RTs that count, its sampling variance, and its share of Welch's df. NaN if unknown. */
function meanOf(trials, rules) {
  const rts = trials.filter((trial) => isKept(trial, rules)).map((trial) => trial.rt_ms);
  const ms = sum(rts) / rts.length;
  const error = sum(rts.map((rt) => (rt - ms) ** 2)) / (rts.length - 1) / rts.length;
  return { ms, error, welch: error ** 2 / (rts.length - 1) };
}

/** As `meanOf`, for a sum of means. Each term is a sign and its trials. */
function contrast(terms, rules) {
  const means = terms.map(([, trials]) => meanOf(trials, rules));
  const total = (name) => sum(means.map((mean) => mean[name]));
  return { ms: sum(means.map(({ ms }, i) => terms[i][0] * ms)), error: total("error"), welch: total("welch") };
}

/** The t that has 95% of its distribution between itself and its negative, for df of 1 or more. */
export function criticalT(df) {
  let [low, high] = [1.9, 13];
  while (high - low > 1e-11) {
    const t = (low + high) / 2;
    if (shareWithin(t, df) < 0.95) low = t;
    else high = t;
  }
  return low;
}

/** The incomplete beta function I(x; 1/2, df/2), by its hypergeometric series. */
function shareWithin(t, df) {
  const [x, b] = [(t * t) / (df + t * t), df / 2];
  let series = 0;
  for (let n = 0, term = 1; term > series * 1e-16; n++) {
    series += term;
    term *= (x * (b + 0.5 + n)) / (1.5 + n);
  }
  return 2 * Math.sqrt(x / Math.PI) * (1 - x) ** b * gammaRatio(b) * series;
}

/** Γ(b + 1/2) / Γ(b). The asymptotic series is exact enough from 100 on. */
function gammaRatio(b) {
  if (b < 100) return (gammaRatio(b + 1) * b) / (b + 0.5);
  return Math.sqrt(b) * Math.exp(-1 / (8 * b) + 1 / (192 * b ** 3));
}

/** A text with its {placeholders} filled in. */
export function filled(text, values) {
  return text.replace(/{(\w+)}/g, (whole, name) => values[name] ?? whole);
}

/** As in Python, a half goes to the even number. */
export function rounded(value) {
  return Math.abs(value % 1) === 0.5 ? 2 * Math.round(value / 2) : Math.round(value);
}

/** `texts` are those of the headline's variant, in the page's language. */
export function wordsOf(headline, texts) {
  const isDifference = headline.measure !== MEAN_RT;
  const number = (ms) => (rounded(ms) < 0 ? "−" : isDifference ? "+" : "") + Math.abs(rounded(ms));
  const [low, high] = headline.ci95_ms?.map(number) ?? [];
  const details = [filled(texts.accuracy, { percent: rounded(100 * headline.accuracy) })];
  if (isDifference && headline.mean_rt_ms !== null) details.push(filled(texts.speed, { ms: rounded(headline.mean_rt_ms) }));
  return {
    ...texts.measures[headline.measure],
    figure: headline.ms === null ? "–" : `${number(headline.ms)} ms`,
    interval: headline.ci95_ms ? filled(texts.range, { low, high }) : texts.too_few,
    details,
  };
}

/** The points of a variant's test trials, as in analysis/measures/points.py. */
export function scoreOf(trials, variant, { right, wrong }) {
  const own = trials.filter((trial) => trial.variant === variant && trial.phase === "test");
  return sum(own.map(({ correct }) => (correct ? right : wrong)));
}

/** As ScoreWords in stimuli/headline_score.py. `best` is the person's earlier best, or null. */
export function scoreWordsOf(score, best, headline, texts) {
  const [effect, { name, meaning, ...bests }] = [wordsOf(headline, texts), texts.score];
  const number = (points) => `${points}`.replace("-", "−");
  const standing = score > best ? bests.new_best : filled(bests.best, { points: number(best) });
  const details = [effect.details[0], ...(headline.ms === null ? [] : [`${effect.name} ${effect.figure}`])];
  return { name, meaning, figure: number(score), interval: best === null ? "" : standing, details };
}
