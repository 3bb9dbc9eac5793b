// One person's session on the stage: consent, questions and trials, stored after every step.

import { Fitted } from "../web/fitted.js";
import { newToken } from "../web/memory.js";
import { Player } from "../web/player.js";
import { answerTo, choose, runStep } from "../web/steps.js";
import { Course } from "./course.js";

/** The time on this device's clock, with its time zone, as the trial file spells it. */
export function localTime(date = new Date()) {
  const minutes = -date.getTimezoneOffset();
  const clock = new Date(date.getTime() + minutes * 60_000).toISOString().slice(0, -1);
  const zone = new Date(Math.abs(minutes) * 60_000).toISOString().slice(11, 16);
  return `${clock}${minutes < 0 ? "-" : "+"}${zone}`;
}

/** All that is known of a session. It is plain data, so that it outlasts the page. */
export function newSession(study, allotted, fromAddress) {
  return { ...allotted, id: newToken().slice(0, 16), page: study.id, fromAddress, facts: {}, records: [] };
}

export class SessionRunner {
  /** `page` has the `stage`, `view`, `study` and `layouts`. `store()` is called when `session` has changed. */
  constructor(page, session, store) {
    Object.assign(this, { ...page, session, store });
    session.tries ??= [];
  }

  get course() {
    const { deal, records, tries } = this.session;
    return new Course(this.study, this.layouts, deal, records, tries);
  }

  /**
   * Runs whatever the session still lacks. A `routine` one goes without welcome and instructions.
   * `enter()` is awaited once the person has agreed to begin, and may give them another deal.
   */
  async run({ routine = false, enter = () => {} } = {}) {
    const { session, study, stage } = this;
    const { facts } = session;
    if (!facts.session) {
      await this.read((layout) => [...(routine ? [] : [layout.welcome]), ...layout.consent]);
      await enter();
      await stage.examine();
      const now = localTime();
      this.note({ session: now, device: this.view.device(stage.frameMs), ...(study.consent && { consented: now }) });
    }
    if (study.questions && !facts.answers) this.note({ answers: await this.answers() });
    const colours = study.deals[session.deal].colour_check;
    if (colours.length && !facts.colour_check) await this.checkColours(colours);
    await this.trials(routine);
    await this.steps("end");
  }

  note(facts) {
    Object.assign(this.session.facts, facts);
    this.store();
  }

  async trials(routine) {
    const { course, session, view } = this;
    const { records, facts } = session;
    const stopped = (how) => {
      session.tries.push(how);
      this.store();
    };
    // A try against the clock that a reload has cut short is taken again.
    if (course.next?.timed && course.next.done) stopped({ trials: course.next.done, whole: false });
    const resumed = records.length > 0 && course.next !== null;
    if (resumed) this.note({ resumes: [...(facts.resumes ?? []), { at: localTime(), after_rows: records.length }] });
    const player = new Player(this.stage, view, {
      startedAt: Date.parse(facts.session),
      resumed,
      keep: (record) => {
        records.push(record);
        this.store();
      },
      stopped,
      correction: (query) => course.correction(query),
    });
    for (let block, task; (block = course.next); task = block.task) {
      await this.steps(block.task);
      const [own, instructed] = [block, !routine && block.task !== task];
      const load = (screenKind) => course.batch(own, instructed, screenKind);
      await player.play(await load(view.screenKind()), load);
    }
  }

  async fitted() {
    const [kind, load] = [this.view.screenKind(), (screenKind) => this.layouts.load(screenKind)];
    return new Fitted(this.view, kind, await load(kind), load);
  }

  /** Shows the scenes at the places that `pick(layout)` gives, one after another. */
  async read(pick) {
    await (await this.fitted()).read(this.stage, (layout) => pick(layout).map((at) => layout.scenes[at]));
  }

  async answers() {
    const [fitted, answers] = [await this.fitted(), []];
    for (const [i, { name }] of fitted.value.questions.entries()) {
      answers.push([name, await answerTo(this.stage, fitted, (layout) => layout.questions[i])]);
    }
    return Object.fromEntries(answers);
  }

  /** The screens and questionnaires before this task that are not done. */
  async steps(task) {
    const { facts, deal } = this.session;
    const keep = (name, answer) => this.note({ answers: { ...facts.answers, [name]: answer } });
    for (const step of this.study.deals[deal].steps?.[task] ?? []) {
      if (facts.steps?.some((done) => done.step === step)) continue;
      const seconds = await runStep(this.stage, await this.fitted(), (layout) => layout.steps[step], facts.answers ?? {}, keep);
      this.note({ steps: [...(facts.steps ?? []), { step, at: localTime(), seconds }] });
    }
  }

  async checkColours(items) {
    const [fitted, answered] = [await this.fitted(), []];
    for (const [i, item] of items.entries()) {
      const pick = ({ scenes, deals }) => scenes[deals[this.session.deal].colour_check[i]];
      answered.push([...item, await choose(this.stage, fitted, pick)]);
    }
    this.note({ colour_check: answered });
    if (answered.some(([, odd, chosen]) => chosen !== String(odd))) await this.read((layout) => [layout.colour_notice]);
  }
}
