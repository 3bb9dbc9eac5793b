// A session as the result that published/result.py reads, and as what its last screen shows.

import { headlinesOf, scoreOf, scoreWordsOf, wordsOf } from "./headline.js";
import { codeOf } from "./packing.js";
import { shortCodeOf } from "./short_code.js";

// An answer's time is kept as exactly as the trial file has it. The others need less.
const exact = (ms) => (ms === null ? null : Math.round(ms * 1000) / 1000);
const rough = (ms) => (ms === null ? null : Math.round(ms * 10) / 10);

/** A trial as a result has it. Its onset counts from that of the trial `before`. */
export function rowOf(trial, before) {
  const { stimulus, answer, input, timestamp, flags, dropped_frames, duration_ms } = trial;
  const rt_ms = exact(trial.rt_ms);
  return {
    stimulus, answer, input, timestamp, flags, dropped_frames, rt_ms,
    call_ms: exact(trial.call_ms),
    step_ms: rough(rough(trial.onset_ms) - rough(before?.onset_ms ?? 0)),
    late_ms: rough(trial.onset_ms - trial.planned_onset_ms),
    stay_ms: duration_ms === null ? null : rough(duration_ms - (rt_ms ?? 0)),
    apart_ms: rough(trial.apart_ms ?? null),
  };
}

function columnsOf(trials) {
  const rows = trials.map((trial, i) => rowOf(trial, trials[i - 1]));
  return Object.fromEntries(Object.keys(rows[0] ?? {}).map((name) => [name, rows.map((row) => row[name])]));
}

/** What a result says of its session before anything has happened in it. */
export function originOf(study, session) {
  return {
    id: session.id,
    page: session.page,
    published_with: study.version,
    participant: session.participant,
    from_address: session.fromAddress,
    study: study.stored,
    dealt: { ...study.deals[session.deal].facts, number: session.number },
  };
}

/**
 * The session's `code` and its `cards` with their words. They need nothing else, so they still
 * show once the study has been published anew. `bests` has the best scores so far, and is updated.
 */
export async function outcomeOf(study, session, course, bests = {}) {
  const trials = course.trials.map((trial) => ({ ...trial, rt_ms: exact(trial.rt_ms) }));
  const blocks = course.blocks.filter(({ done }) => done);
  const columns = columnsOf(trials);
  const code = await codeOf({
    ...originOf(study, session),
    ...session.facts,
    blocks: blocks.map(({ task, phase, done }) => [task, phase, done]),
    ...(blocks.some(({ cut }) => cut) && { cut: blocks.flatMap(({ cut }, i) => (cut ? [i] : [])) }),
    trials: columns,
  });
  const short = study.short_words && shortCodeOf(study, session, blocks, columns);
  const whole = trials.filter(({ cut }) => !cut);
  const cards = headlinesOf(whole, study.headline_rules, study.headline_texts).map((card) => {
    const { title, points, ...texts } = study.headline_texts[card.variant];
    if (!points) return { ...card, title, words: wordsOf(card, texts) };
    const score = scoreOf(whole, card.variant, points);
    const earlier = bests[card.variant] ?? null;
    bests[card.variant] = Math.max(score, earlier ?? score);
    return { ...card, score, title, words: scoreWordsOf(score, earlier, card, texts) };
  });
  const { participant } = session;
  return { participant, session: session.facts.session, finished: course.next === null, code, short, cards };
}
