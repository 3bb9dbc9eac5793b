// A pupil's way from joining to the result. Every screen comes from the server as a scene.

import { Fitted, isTurned } from "../web/fitted.js";
import { Memory } from "../web/memory.js";
import { Player } from "../web/player.js";
import { openBook } from "../web/scene.js";
import { runStep } from "../web/steps.js";
import { sleep } from "../web/clocks.js";

const CORRECTION_WITHIN_MS = 1500;
const [RESULT_EVERY_MS, NEWS_EVERY_MS] = [700, 1500];

export class Session {
  /** `view` is the page around the stage: screenKind(), device(), named(), waiting() and so on. */
  constructor(stage, link, outbox, view) {
    Object.assign(this, { stage, link, outbox, view, stepsDone: new Set() });
  }

  /** One task. Ends once the pupil has begun the next, and throws if the server refuses something. */
  async run() {
    const { link, outbox, view } = this;
    await view.waiting(outbox.flush());
    outbox.refusal = null;
    const screenKind = view.screenKind();
    let me = await view.waiting(link.ask("me", { query: screenKind }));
    if (!me.name) me = await this.join(screenKind, me.consent);
    link.about = { task: me.task };
    view.named(me.name, me.task);
    const player = this.player(Date.now() - me.elapsed_ms, me.stored > 0);
    if (me.questions) await this.questions();
    // A try that ended before a reload still counts. Any other open one was interrupted.
    this.ended = new Memory(`clock/${link.token}/${me.task}`);
    await this.stopClock(this.ended.read(null));
    if ("open_try" in me) await this.stopClock({ number: me.open_try });

    let batch = await view.waiting(this.load(me.stored, true));
    while (batch.kind === "trials") {
      const end = batch.start + batch.trials.length;
      // The next batch loads meanwhile. The server says "later" if it depends on how practice goes.
      const { start, fresh, board } = batch;
      const ahead = board?.seconds ? null : this.load(end, false).catch(() => ({ kind: "later" }));
      if (batch.greeting) await this.greet(batch, () => this.load(start, fresh, "once"));
      await this.steps(batch.steps);
      this.try = board?.try;
      await player.play(batch, () => this.load(start, fresh, "once"));
      batch = await view.waiting(ahead ?? this.afterClock());
      if (batch.kind !== "trials") await view.waiting(outbox.flush());
      if (outbox.refusal) throw outbox.refusal;
      if (batch.kind === "later") batch = await view.waiting(this.load(end, false));
    }
    await this.steps(batch.steps);
    await this.result();
    await this.enter("next", true);
  }

  player(startedAt, resumed) {
    const { link, outbox } = this;
    return new Player(this.stage, this.view, {
      startedAt,
      resumed,
      keep: (record) => outbox.add(record),
      stopped: (how) => this.ended.write((this.stop = { number: this.try, ...how })),
      async correction(query) {
        return (await link.once("correction", { query, patience: CORRECTION_WITHIN_MS })).scene;
      },
      check() {
        if (outbox.refusal) throw outbox.refusal;
      },
    });
  }

  async stopClock(body) {
    const reply = body && (await this.view.waiting(this.link.ask("clock", { body })));
    this.ended.write(null);
    return reply;
  }

  /** What follows a try against the clock depends on where it ended. */
  async afterClock() {
    await this.outbox.flush();
    if (this.outbox.refusal) throw this.outbox.refusal;
    return this.load((await this.stopClock(this.stop)).stored, false);
  }

  async join(screenKind, consent) {
    const again = async (query) => (await this.link.once("me", { query })).consent;
    await new Fitted(this.view, screenKind, consent, again).read(this.stage, (pages) => pages);
    return this.enter("join", consent.length > 0);
  }

  async enter(path, consented) {
    await this.stage.examine();
    const device = this.view.device(this.stage.frameMs);
    return this.view.waiting(this.link.ask(path, { body: { consented, device } }));
  }

  /** The code name, ahead of any screen or questionnaire that would be stored under it. */
  async greet(batch, again) {
    await new Fitted(this.view, batch.screenKind, batch, again).read(this.stage, ({ book, greeting }) => greeting.map((i) => book[i]));
  }

  async questions() {
    for (const choices = []; ; ) {
      const query = this.view.screenKind();
      const { scene } = await this.view.waiting(this.link.ask("questions", { query, body: { choices } }));
      if (!scene) return;
      const choice = await this.stage.choose(scene, () => isTurned(this.view, query));
      if (choice) choices.push(choice);
    }
  }

  /** A batch that was loaded ahead may name a step that has been done since. */
  async steps(due = []) {
    const { link, view } = this;
    for (const step of due.filter((each) => !this.stepsDone.has(each))) {
      const load = async (screenKind, how = "once") => {
        const made = await link[how]("step", { query: { step, ...screenKind } });
        return { ...made, scenes: openBook(made.book) };
      };
      const send = (body) => view.waiting(link.ask("answers", { body: { step, ...body } }));
      const kind = view.screenKind();
      const fitted = new Fitted(view, kind, await view.waiting(load(kind, "ask")), load);
      const keep = (name, answer) => send({ answers: { [name]: answer } });
      await send({ seconds: await runStep(this.stage, fitted, (value) => value, fitted.value.given, keep) });
      this.stepsDone.add(step);
    }
  }

  /** The batch of trials from `index` on. `how` is the link's method: "ask" retries, "once" does not. */
  async load(index, fresh, how = "ask") {
    const screenKind = this.view.screenKind();
    const batch = await this.link[how]("leg", { query: { index, fresh: Number(fresh), ...screenKind } });
    if (batch.kind !== "trials") return batch;
    const book = openBook(batch.book);
    for (const { scenes } of batch.trials) for (const name in scenes) scenes[name] = book[scenes[name]];
    return { ...batch, fresh, screenKind, book, screens: batch.screens.map((i) => book[i]), paused: book[batch.paused] };
  }

  /** Shows the result, and again whenever the server has a newer one, until the next task is chosen. */
  async result() {
    let [news, place, failure, over] = [null, 0, null, false];
    const poll = async () => {
      const query = { version: news?.version ?? "", ...this.view.screenKind() };
      const reply = await this.link.ask("result", { query });
      if (!reply.pages) return false;
      const last = reply.pages.length - 1;
      // The last page has the button for the next task.
      place = reply.next && !news?.next ? last : Math.min(news ? place : reply.first, last);
      news = reply;
      return true;
    };
    const first = async () => {
      while (!(await poll())) await sleep(RESULT_EVERY_MS);
    };
    await this.view.waiting(first());
    (async () => {
      while (await sleep(NEWS_EVERY_MS).then(() => !over)) await poll();
    })().catch((error) => (failure = error));
    this.view.finished(true);
    while (!failure && !over) {
      const shown = news;
      const chosen = await this.stage.choose(shown.pages[place], () => news !== shown || failure);
      if (!chosen || news !== shown) continue;
      place = (place + 1) % shown.pages.length;
      over = shown.next && place === 0;
    }
    this.view.finished(false);
    if (failure) throw failure;
  }
}
