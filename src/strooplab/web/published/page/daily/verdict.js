// Whether a session differs from the usual. This is the twin of analysis/trend/verdicts.py and forecast.py, which
// explain the model and its numbers. tests/web/published/verdict_cases.json holds both to the same results.

export const MIN_EARLIER = 10;
const [FASTER_SDS, SLOWER_SDS, CLEAR_SDS, POWER_SDS] = [2.3, 1.93, 3, 0.84];
const [EARLY_DISCOUNT, FADING, TYPICAL_MS] = [0.08, 15, 650];

const DAY_SDS = Array.from({ length: 14 }, (_, i) => 0.008 * (0.14 / 0.008) ** (i / 13));
const [TYPICAL_DAY_SD, DAY_SD_DOUBT] = [0.025, 0.8];
const DRIFTS = [[0.05, 0.85], [0.25, 0.13], [0.8, 0.02]]; // each with its prior
const [GAIN, GAIN_SD, HORIZON, RUST_SD, LONGEST_GAP] = [0.17, 0.22, 40, 0.004, 120];
const [BAD_MEAN, BAD_SD, BAD_SHARE, BAD_SHARE_WORTH, LONGEST_MEMORY, ODD_DENSITY] = [0.15, 0.06, 0.07, 14, 100, 0.04];
const [MEMORY, REVIVAL, NOISE_SESSIONS] = [0.99, 0.001, 10];
const [CAP, SLACK, FASTER_RUN, SLOWER_RUN] = [3, 1, 1.4, 11];
const CURVES = [
  ...[2, 5, 12, 30].map((constant) => (done) => Math.exp(-done / constant)),
  ...[0.2, 0.7].map((exponent) => (done) => (done + 1) ** -exponent),
  (done) => -done,
];

export const sum = (items, value = (item) => item) => items.reduce((total, item) => total + value(item), 0);
const density = (squared, variance) => Math.exp(-0.5 * Math.min(squared, 200)) / Math.sqrt(variance);

/** What is judged, of which less is better: the RT in ms, or the score with a minus sign. */
export const costOf = (scores) => (scores.measure === "score" ? -scores.score : scores.task_rt_ms);

/** For the sessions that count in one setup, in order. Each has its `day` as a number, and the scores of scores.js. */
export function judged(sessions) {
  const series = sessions.map((each) =>
    each.measure === "score"
      ? { mean: costOf(each), variance: each.score_variance, trials: 1, day: each.day, unit: each.most_score }
      : { mean: costOf(each), variance: each.task_variance, trials: each.task_rts, day: each.day, unit: Math.sqrt(each.task_rt_ms * TYPICAL_MS) },
  );
  return forecasts(series).map((forecast, earlier) => {
    if (earlier < MIN_EARLIER) return { verdict: "too-early", earlier };
    const [cost, expected] = [series[earlier].mean, forecast.mean];
    const sd = forecast.sd * (1 - EARLY_DISCOUNT * Math.exp((MIN_EARLIER - earlier) / FADING));
    const [low, high] = [expected - FASTER_SDS * sd, expected + SLOWER_SDS * sd];
    const verdict = cost < low ? "faster" : cost > high ? "slower" : "usual";
    const clear = Math.abs(cost - expected) >= CLEAR_SDS * sd;
    return { verdict, earlier, expected, low, high, clear, smallest_change: (SLOWER_SDS + POWER_SDS) * sd };
  });
}

/** The expected mean of each session and its SD, or null for the first. */
function forecasts(series) {
  if (!series.length) return [];
  const { unit } = series[0];
  const noiseAt = (i) => {
    const recent = series.slice(Math.max(i - NOISE_SESSIONS, 0), i || 1);
    return sum(recent, (each) => each.variance) / recent.length / series[i].trials / unit ** 2;
  };
  const filters = newFilters(series[0].mean / unit, noiseAt(0));
  let runs = [0, 0];
  return series.map(({ mean: own, day }, i) => {
    if (!i) return null;
    const steps = [...CURVES.map((curve) => (curve(i) - curve(i - 1)) / (curve(0) - curve(HORIZON))), 0];
    const [value, noise, away] = [own / unit, noiseAt(i), Math.min(Math.max(day - series[i - 1].day - 1, 0), LONGEST_GAP)];
    for (const filter of filters) filter.advance(steps[filter.shape], away, noise);
    const mean = sum(filters, (each) => each.prior * each.evidence * each.level);
    const sd = sum(filters, (each) => each.prior * each.evidence * Math.sqrt(each.spread + (each.level - mean) ** 2));
    runs = [-1, 1].map((side, at) => Math.max(runs[at] + Math.min((side * (value - mean)) / sd, CAP) - SLACK, 0));
    for (const filter of filters) filter.learn(value, Math.min(BAD_SHARE_WORTH + i, LONGEST_MEMORY));
    const total = sum(filters, (each) => each.prior * each.evidence);
    for (const filter of filters) filter.evidence = ((1 - REVIVAL) * filter.evidence) / total + REVIVAL;
    if (runs[0] > FASTER_RUN || runs[1] > SLOWER_RUN) {
      for (const filter of filters) filter.hedge(value);
      runs = [0, 0];
    }
    return { mean: mean * unit, sd: sd * unit };
  });
}

function newFilters(level, noise) {
  const filters = [...CURVES, "no practice"].flatMap((_, shape) =>
    DRIFTS.flatMap(([drift, chance]) =>
      DAY_SDS.map((daySd) => {
        const prior = chance * Math.exp(-0.5 * (Math.log(daySd / TYPICAL_DAY_SD) / DAY_SD_DOUBT) ** 2);
        return new Filter({ shape, prior, level, dayVar: daySd ** 2, driftVar: (drift * daySd) ** 2, levelVar: noise + daySd ** 2 });
      }),
    ),
  );
  const total = sum(filters, (each) => each.prior);
  for (const filter of filters) filter.prior /= total;
  return filters;
}

/** A Kalman filter of the level and of the gain of practice. */
class Filter {
  constructor(start) {
    Object.assign(this, start, { gain: GAIN, gainVar: GAIN_SD ** 2, covariance: 0, badShare: BAD_SHARE, evidence: 1, spread: 0 });
  }

  advance(step, away, noise) {
    this.level += step * this.gain;
    const moved = this.covariance + step * this.gainVar;
    this.levelVar += step * (this.covariance + moved) + this.driftVar;
    this.covariance = moved;
    this.levelVar += away * RUST_SD ** 2 + (0.5 * Math.min(away, 10) * step * this.gain) ** 2;
    this.spread = this.levelVar + this.dayVar + noise;
  }

  learn(value, seen) {
    const error = value - this.level;
    const [squared, wide] = [error ** 2 / this.spread, this.spread + BAD_SD ** 2];
    const ordinary = (1 - this.badShare) * density(squared, this.spread);
    const bad = this.badShare * density((error - BAD_MEAN) ** 2 / wide, wide);
    const likelihood = ordinary + bad + ODD_DENSITY;
    this.badShare += (bad / likelihood - this.badShare) / seen;
    const counts = ordinary / likelihood;
    const [pull, shrink] = [(counts * error) / this.spread, (counts * (1 - (1 - counts) * squared)) / this.spread];
    this.level += pull * this.levelVar;
    this.gain += pull * this.covariance;
    this.gainVar -= shrink * this.covariance ** 2;
    const left = 1 - shrink * this.levelVar;
    this.covariance *= left;
    this.levelVar *= left;
    this.evidence = this.evidence ** MEMORY * likelihood;
  }

  hedge(value) {
    const half = (value - this.level) / 2;
    this.level += half;
    this.levelVar += half ** 2;
  }
}
