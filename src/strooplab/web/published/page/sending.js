// A session as the lines that published/jatos_export.py reads, and the sending of them.
// Nothing here needs a page.

import { Course } from "./course.js";
import { originOf, rowOf } from "./result.js";

const MOST_TRIALS = 200; // in one request, so that a backlog is no long task between two trials
const RETRY_MS = 2000;

/** A server may store or export text in another encoding than UTF-8. */
const ascii = (text) => text.replace(/[\u007f-\uffff]/g, (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** Each is a list, a key in it, and a value that never changes. `total` comes with the last. */
function notesOf(study, session, blocks, isOver) {
  const { answers = {}, steps = [], resumes = [], colour_check, ...start } = session.facts;
  return [
    ["facts", "start", { ...originOf(study, session), ...start }],
    ...Object.entries(answers).map((pair) => ["answers", ...pair]),
    ...(colour_check ? [["facts", "colour_check", colour_check]] : []),
    ...steps.map((step, i) => ["steps", i, step]),
    ...resumes.map((resume, i) => ["resumes", i, resume]),
    ...blocks.flatMap(({ timed, cut }, nth) => (timed && !cut ? [["whole", nth, true]] : [])),
    ...(isOver ? [["facts", "total", session.records.length]] : []),
  ];
}

/** The next lines that the server lacks, given what it has confirmed in `sent`. */
export function unsent(study, session, sent) {
  if (!session.facts.session) return [];
  const course = new Course(study, null, session.deal, session.records, session.tries);
  const reached = course.blocks;
  const blocks = reached.filter(({ done }) => done);
  const lines = [];
  for (const [nth, { displays, task, phase, timed, start, done }] of blocks.entries()) {
    for (let i = Math.max(sent.trials, start); i < Math.min(start + done, sent.trials + MOST_TRIALS); i++) {
      const trial = { ...session.records[i], stimulus: study.displays[displays[i - start]].stimulus };
      lines.push(["trials", i, { ...rowOf(trial, session.records[i - 1]), block: [nth, task, phase, timed] }]);
    }
  }
  // A note may speak of trials, so only the first goes ahead of a backlog.
  const notes = notesOf(study, session, blocks, reached[reached.length - 1].over);
  const due = sent.trials + lines.length < session.records.length ? notes.slice(0, 1) : notes;
  return [...due.filter(([list, key]) => !sent.notes[`${list}/${key}`]), ...lines];
}

export class Sender {
  /** `append(text)` resolves once the server has stored the text. `sent` is updated to say so. */
  constructor(study, session, sent, append) {
    Object.assign(this, { study, session, sent, append, isBusy: false, hasNews: true, notBefore: 0 });
  }

  /** Whether the server has confirmed all that there is. */
  get isDone() {
    return !this.hasNews && !this.isBusy;
  }

  /** Starts a request, if one is due. Its end does next to nothing, since that may come at an onset. */
  send() {
    if (this.isBusy || !this.hasNews || performance.now() < this.notBefore) return;
    const lines = unsent(this.study, this.session, this.sent);
    this.hasNews = this.isBusy = lines.length > 0;
    if (!this.isBusy) return;
    const { id } = this.session;
    const text = lines.map(([list, key, value]) => `${JSON.stringify({ strooplab: 1, id, list, key, value })}\n`).join("");
    Promise.resolve(this.append(ascii(text)))
      .then(() => this.confirm(lines), () => (this.notBefore = performance.now() + RETRY_MS))
      .then(() => (this.isBusy = false));
  }

  confirm(lines) {
    for (const [list, key] of lines) {
      if (list === "trials") this.sent.trials = key + 1;
      else this.sent.notes[`${list}/${key}`] = 1;
    }
  }
}
