// A session as the result that published/result.py reads, and as what its last screen shows.

import { headlinesOf, scoreOf, scoreWordsOf, wordsOf } from "./headline.js";
import { codeOf } from "./packing.js";

// An answer's time is kept as exactly as the trial file has it. The others need less.
const exact = (ms) => (ms === null ? null : Math.round(ms * 1000) / 1000);
const rough = (ms) => (ms === null ? null : Math.round(ms * 10) / 10);

function columnsOf(trials) {
  const column = (read) => trials.map(read);
  const same = ["stimulus", "answer", "input", "timestamp", "flags", "dropped_frames"];
  const onsets = [0, ...column((trial) => rough(trial.onset_ms))];
  return {
    ...Object.fromEntries(same.map((name) => [name, column((trial) => trial[name])])),
    rt_ms: column((trial) => trial.rt_ms),
    call_ms: column((trial) => exact(trial.call_ms)),
    step_ms: column((_, i) => rough(onsets[i + 1] - onsets[i])),
    late_ms: column((trial) => rough(trial.onset_ms - trial.planned_onset_ms)),
    stay_ms: column(({ duration_ms, rt_ms }) => (duration_ms === null ? null : rough(duration_ms - (rt_ms ?? 0)))),
    apart_ms: column((trial) => rough(trial.apart_ms ?? null)),
  };
}

/**
 * The session's `code` and its `cards` with their words. They need nothing else, so they still
 * show once the study has been published anew. `bests` has the best scores so far, and is updated.
 */
export async function outcomeOf(study, session, course, bests = {}) {
  const { facts } = study.deals[session.deal];
  const trials = course.trials.map((trial) => ({ ...trial, rt_ms: exact(trial.rt_ms) }));
  const blocks = course.blocks.filter(({ done }) => done);
  const code = await codeOf({
    id: session.id,
    page: session.page,
    published_with: study.version,
    participant: session.participant,
    from_address: session.fromAddress,
    ...session.facts,
    study: study.stored,
    dealt: { ...facts, number: session.number },
    blocks: blocks.map(({ task, phase, done }) => [task, phase, done]),
    ...(blocks.some(({ cut }) => cut) && { cut: blocks.flatMap(({ cut }, i) => (cut ? [i] : [])) }),
    trials: columnsOf(trials),
  });
  const whole = trials.filter(({ cut }) => !cut);
  const cards = headlinesOf(whole, study.headline_rules).map((card) => {
    const { title, points, ...texts } = study.headline_texts[card.variant];
    if (!points) return { ...card, title, words: wordsOf(card, texts) };
    const score = scoreOf(whole, card.variant, points);
    const earlier = bests[card.variant] ?? null;
    bests[card.variant] = Math.max(score, earlier ?? score);
    return { ...card, score, title, words: scoreWordsOf(score, earlier, card, texts) };
  });
  const { participant } = session;
  return { participant, session: session.facts.session, finished: course.next === null, code, cards };
}
